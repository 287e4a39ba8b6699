package io.teraleaf.cluster.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files of a seat. Ratis takes one that is missing for one that was never written, so a file of
 * our own says how far they must reach.
 *
 * <pre>
 * seat                     whether it is a {@link LoneSeat}; else an entry that it has applied
 * reserve                  see {@link Reserve}
 * GROUP/current/raft-meta  Ratis's term and vote
 * GROUP/current/log_*      Ratis's log
 * GROUP/sm/snapshot-*      see {@link Image}
 * </pre>
 */
final class SeatFolder {
  private static final FileFormat FORMAT = FileFormat.of("consensus seat", "TLSE", 1);

  /** A node is in one group only, and the transport keeps clusters apart. */
  static final UUID GROUP = new UUID(0, 1);

  private static final String VOTE = "raft-meta";

  private final Disk disk;
  private final Path path;
  private final Path seat;
  private final Path group;
  private final Path log;
  private boolean alone;
  private Position reached = Position.NONE;

  /**
   * Until the node belongs to a cluster, a seat that is half made or of the other kind is dropped.
   */
  SeatFolder(NodeFolder node, boolean founding) {
    disk = node.disk();
    path = node.consensus().toAbsolutePath();
    seat = path.resolve("seat");
    group = path.resolve(GROUP.toString());
    log = group.resolve("current");
    boolean isMember = node.clusterId().isPresent();
    if (disk.exists(seat)) {
      ByteReader in = FORMAT.readWhole(disk, seat);
      alone = in.readBoolean();
      reached = Position.read(in);
    } else if (isMember) {
      throw SqlException.corruptFile(seat, "it is missing");
    }
    if (!isMember && (isNew() || alone != founding)) {
      disk.createDirectories(path);
      disk.delete(seat);
      disk.syncDirectory(path);
      deleteTree(group);
      disk.createDirectories(group.resolve("sm"));
      alone = founding;
      reached = Position.NONE;
    }
  }

  private void deleteTree(Path root) {
    if (Files.isDirectory(root)) {
      disk.list(root).forEach(this::deleteTree);
    }
    disk.delete(root);
  }

  Path path() {
    return path;
  }

  /** Whether its first files have yet to be made. */
  boolean isNew() {
    return !disk.exists(seat);
  }

  boolean isAlone() {
    return alone;
  }

  SnapshotFolder snapshots() {
    return new SnapshotFolder(disk, group.resolve("sm"));
  }

  void markAlone() {
    if (isNew()) {
      mark(true, Position.NONE);
    }
  }

  /** Gives Ratis an empty log, after the snapshot if there is one. */
  void prepareForRatis(long term) {
    deleteTree(log);
    disk.createDirectories(log);
    disk.replace(log.resolve(VOTE), ("term=" + term + "\nvotedFor=\n").getBytes(UTF_8));
  }

  /** Notes that Ratis has the files, and that they hold this committed entry. */
  void markReached(Position entry) {
    Position later = entry.index() > reached.index() ? entry : reached;
    if (!later.equals(reached) || alone || isNew()) {
      sync();
      mark(false, later);
    }
  }

  private void mark(boolean isAlone, Position entry) {
    FORMAT.writeWhole(
        disk,
        seat,
        out -> {
          out.writeBoolean(isAlone);
          entry.write(out);
        });
    alone = isAlone;
    reached = entry;
  }

  /** Ratis syncs its log and its vote, but not their names. */
  void sync() {
    disk.syncDirectory(log);
  }

  /** Nor does it sync a snapshot that it has been sent. */
  void syncSnapshot() throws IOException {
    Path file = snapshots().newestFile().orElseThrow();
    try (FileChannel channel = FileChannel.open(file)) {
      channel.force(true);
    }
    disk.syncDirectory(requireNonNull(file.getParent()));
    disk.syncDirectory(group);
  }

  /** Readies the files for Ratis, or fails with error 1034 before it can change them. */
  void recover(Optional<Image> snapshot) {
    checkTerm();
    long snapshotIndex = snapshot.map(Image::last).orElse(Position.NONE).index();
    LogCheck.run(log, disk.list(log), snapshotIndex, reached.index());
    // Ratis's own note of the voters has no checksum, and is stale if the disk was full.
    Path voters = log.resolve("raft-meta.conf");
    snapshot.ifPresentOrElse(
        image -> disk.replace(voters, RatisSettings.votersEntry(image)), () -> disk.delete(voters));
  }

  private void checkTerm() {
    Path file = log.resolve(VOTE);
    if (!disk.exists(file)) {
      throw SqlException.corruptFile(file, "it is missing");
    }
    Matcher term =
        Pattern.compile("(?m)^term=(\\d{1,18})$").matcher(new String(disk.readAll(file), UTF_8));
    if (!term.find() || Long.parseLong(term.group(1)) < reached.term()) {
      throw SqlException.corruptFile(file, "it should have a term of at least " + reached.term());
    }
  }
}
