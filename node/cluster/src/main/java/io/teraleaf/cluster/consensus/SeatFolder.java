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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.jspecify.annotations.Nullable;

/**
 * The files of a seat. Ratis takes one that is missing for one that was never written, so a file of
 * our own says how far they must reach.
 *
 * <pre>
 * seat                     whether this node founded the group; an entry that it has applied
 * reserve                  see {@link Reserve}
 * GROUP/current/raft-meta  Ratis's term and vote
 * GROUP/current/log_*      Ratis's log
 * GROUP/sm/snapshot-*      see {@link Image}
 * </pre>
 */
final class SeatFolder {
  private static final FileFormat FORMAT = FileFormat.of("consensus seat", "TLSE", 1);
  private static final TermIndex NO_ENTRY = TermIndex.valueOf(0, RaftLog.INVALID_LOG_INDEX);

  private final Disk disk;
  private final Path path;
  private final Path seat;
  private final Path group;
  private final Path log;
  private boolean founded;
  private TermIndex reached = NO_ENTRY;

  /**
   * Until the node belongs to a cluster, a seat that is half made or of the other kind is dropped.
   */
  SeatFolder(NodeFolder node, boolean founding) {
    disk = node.disk();
    path = node.consensus().toAbsolutePath();
    seat = path.resolve("seat");
    group = path.resolve(RatisSettings.GROUP.getUuid().toString());
    log = group.resolve("current");
    boolean isMember = node.clusterId().isPresent();
    if (disk.exists(seat)) {
      ByteReader in = FORMAT.readWhole(disk, seat);
      founded = in.readBoolean();
      reached = TermIndex.valueOf(in.readLong(), in.readLong());
    } else if (isMember) {
      throw SqlException.corruptFile(seat, "it is missing");
    }
    if (!isMember && (isNew() || founded != founding)) {
      disk.createDirectories(path);
      disk.delete(seat);
      disk.syncDirectory(path);
      deleteTree(group);
      founded = founding;
      reached = NO_ENTRY;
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

  /** Whether Ratis has yet to make its files. */
  boolean isNew() {
    return !disk.exists(seat);
  }

  boolean isFounder() {
    return founded;
  }

  SnapshotFolder snapshots() {
    return new SnapshotFolder(disk, group.resolve("sm"));
  }

  /** Notes that the files hold this committed entry, if there is one yet. */
  void markReached(@Nullable TermIndex entry) {
    TermIndex mark = entry != null && entry.getIndex() > reached.getIndex() ? entry : reached;
    if (!mark.equals(reached) || isNew()) {
      sync();
      disk.syncDirectory(group);
      FORMAT.writeWhole(
          disk,
          seat,
          out -> {
            out.writeBoolean(founded);
            out.writeLong(mark.getTerm());
            out.writeLong(mark.getIndex());
          });
      reached = mark;
    }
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

  /**
   * Readies the files for Ratis, or fails with error 1877 before it can change them.
   *
   * @param snapshotIndex the last entry of the snapshot, or -1
   */
  void recover(long snapshotIndex) {
    checkTerm();
    LogCheck.run(log, disk.list(log), snapshotIndex, reached.getIndex());
    // This copy of the voters has no checksum and may be stale. The snapshot and the log have them.
    disk.delete(log.resolve("raft-meta.conf"));
  }

  private void checkTerm() {
    Path file = log.resolve("raft-meta");
    if (!disk.exists(file)) {
      throw SqlException.corruptFile(file, "it is missing");
    }
    Matcher term =
        Pattern.compile("(?m)^term=(\\d{1,18})$").matcher(new String(disk.readAll(file), UTF_8));
    if (!term.find() || Long.parseLong(term.group(1)) < reached.getTerm()) {
      throw SqlException.corruptFile(
          file, "it should have a term of at least " + reached.getTerm());
    }
  }
}
