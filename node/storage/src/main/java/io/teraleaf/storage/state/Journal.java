package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.storage.log.Log;
import io.teraleaf.storage.log.LogPosition;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Makes a {@link PartitionState} durable, as a checkpoint and the log of the changes since.
 *
 * <pre>
 * checkpoint = header, log file number, first sequence, the state, CRC-32C
 * </pre>
 */
public final class Journal implements AutoCloseable {
  private static final FileFormat CHECKPOINT = FileFormat.of("checkpoint", "TLCP", 1);
  private static final String CHECKPOINT_NAME = "checkpoint";

  private final Disk disk;
  private final Path directory;
  private final SegmentFolder folder;
  private final PartitionState state;
  private final Log log;
  private volatile LogPosition checkpointed;
  private volatile long checkpointedBytes;
  private volatile boolean changedLazily;

  /** Recovers into an empty state. Nothing in use is deleted unless all of it could be read. */
  public Journal(
      Disk disk, Path directory, SegmentFolder folder, PartitionState state, Runnable onSync) {
    this.disk = disk;
    this.directory = directory;
    this.folder = folder;
    this.state = state;
    Path file = directory.resolve(CHECKPOINT_NAME);
    if (!disk.exists(file)) {
      throw SqlException.corruptFile(file, "it is missing");
    }
    // A killed process may have left names that are only in the page cache.
    disk.syncDirectory(directory);
    ByteReader in = CHECKPOINT.readWhole(disk, file);
    checkpointed = new LogPosition(in.readLongCount(), in.readLongCount());
    state.restore(in);
    log =
        Log.open(
            disk,
            directory,
            checkpointed,
            payload -> state.replay(ChangeCodec.read(payload, folder)),
            onSync);
    log.deleteBefore(checkpointed);
    folder.deleteOrphans();
  }

  /** Gives an empty state its first checkpoint, unless the folder has ever had one. */
  public static void initialize(Disk disk, Path directory, PartitionState empty) {
    disk.createDirectories(directory);
    Path draft = directory.resolve(CHECKPOINT_NAME + ".new");
    if (disk.list(directory).stream().allMatch(draft::equals)) {
      StateImage image = new StateImage();
      empty.capture(image);
      writeCheckpoint(disk, directory, LogPosition.START, image::write);
    }
  }

  /**
   * Logs a change and applies it. After a failure its new segments are deleted, unless the record
   * may have been kept; then they are left for recovery to judge.
   */
  public void record(Change change) {
    List<Run> newRuns = change.newRuns();
    try {
      if (!newRuns.isEmpty()) {
        folder.syncNames();
      }
      log.append(encode(change), () -> state.apply(change));
    } catch (SqlException e) {
      newRuns.forEach(e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN ? Run::release : Run::discard);
      throw e;
    } finally {
      folder.sweep();
    }
  }

  /** Applies a change in its place in the log. It is durable with the next record or sync. */
  public void recordUnsynced(Change change) {
    log.appendUnsynced(encode(change), () -> state.apply(change));
    changedLazily = true;
  }

  /** See {@link Log#sync()}. */
  public void sync() {
    log.sync();
  }

  /** Applies at once a change whose place in the log does not matter, and that a crash may undo. */
  public void recordLazily(Change change) {
    state.apply(change);
    log.appendLazily(encode(change));
    changedLazily = true;
  }

  /** See {@link Log#settle()}. */
  public void settle() {
    log.settle();
  }

  /** The size of the records that recovery would replay. */
  public long logBytes() {
    return log.writtenBytes() - checkpointedBytes;
  }

  /** Whether the log has gone on in a file that the checkpoint does not name. */
  public boolean hasNewLogFile() {
    return log.fileNumber() != checkpointed.fileNumber();
  }

  /** Whether a checkpoint now would differ from the last. */
  public boolean hasChanges() {
    return changedLazily || logBytes() > 0 || hasNewLogFile();
  }

  public synchronized void checkpoint() {
    changedLazily = false;
    StateImage image = new StateImage();
    boolean durable = false;
    try {
      Log.Cut cut = log.roll(() -> state.capture(image));
      writeCheckpoint(
          disk,
          directory,
          cut.position(),
          out -> {
            image.write(out);
            folder.syncNames();
          });
      durable = true;
      checkpointed = cut.position();
      checkpointedBytes = cut.writtenBytes();
    } finally {
      image.finish(durable);
      folder.sweep();
    }
    log.deleteBefore(checkpointed);
  }

  @Override
  public void close() {
    log.close();
  }

  private static void writeCheckpoint(
      Disk disk, Path directory, LogPosition position, Consumer<ByteWriter> state) {
    CHECKPOINT.writeWhole(
        disk,
        directory.resolve(CHECKPOINT_NAME),
        out -> {
          out.writeLongCount(position.fileNumber());
          out.writeLongCount(position.sequence());
          state.accept(out);
        });
  }

  private static ByteWriter encode(Change change) {
    ByteWriter out = new ByteWriter();
    ChangeCodec.write(out, change);
    return out;
  }
}
