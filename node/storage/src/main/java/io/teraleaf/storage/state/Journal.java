package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.storage.log.Log;
import io.teraleaf.storage.log.LogHistory;
import io.teraleaf.storage.log.LogPosition;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SegmentName;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Makes a {@link PartitionState} durable, as a checkpoint and the log of the changes since. */
public final class Journal implements AutoCloseable {
  private final Disk disk;
  private final Path directory;
  private final SegmentFolder folder;
  private final PartitionState state;
  private final Log log;
  private volatile LogPosition checkpointed;
  private volatile long checkpointedBytes;
  private volatile boolean changedLazily;
  private volatile List<SegmentFile> awaited = List.of();
  private int holds;

  /** Recovers into an empty state. Nothing in use is deleted unless all of it could be read. */
  public Journal(
      Disk disk, Path directory, SegmentFolder folder, PartitionState state, LongConsumer onSync) {
    this.disk = disk;
    this.directory = directory;
    this.folder = folder;
    this.state = state;
    Checkpoint checkpoint = Checkpoint.read(disk, directory);
    // A killed process may have left names that are only in the page cache.
    disk.syncDirectory(directory);
    checkpointed = checkpoint.position();
    folder.noteUsed(checkpoint.state().readLongCount());
    state.restore(checkpoint.state());
    log =
        Log.open(
            disk,
            directory,
            checkpointed,
            checkpoint.history(),
            payload -> state.replay(ChangeCodec.read(payload, folder)),
            onSync);
    log.deleteBefore(checkpointed);
    folder.deleteOrphans();
  }

  /** Gives an empty state its first checkpoint, unless the folder has ever had one. */
  public static void initialize(Disk disk, Path directory, PartitionState empty) {
    disk.createDirectories(directory);
    Path draft = directory.resolve(Checkpoint.pathIn(directory).getFileName() + ".new");
    if (disk.list(directory).stream().allMatch(draft::equals)) {
      StateImage image = new StateImage();
      empty.capture(image);
      Checkpoint.store(
          disk, directory, LogPosition.START, LogHistory.EMPTY, out -> image.write(out, 0));
    }
  }

  /**
   * Logs a change and applies it. After a failure its new segments are deleted, unless the record
   * may have been kept; then they are left for recovery to judge.
   */
  public void record(Change change) {
    List<Run> newRuns = new ArrayList<>(change.newRuns());
    try {
      if (!newRuns.isEmpty()) {
        folder.syncNames();
      }
      log.append(
          encode(change),
          () -> {
            state.apply(change);
            newRuns.clear();
          });
    } catch (SqlException e) {
      newRuns.forEach(e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN ? Run::release : Run::discard);
      throw e;
    } finally {
      folder.sweep();
    }
  }

  /**
   * Logs and applies the primary's records.
   *
   * @param fetch gets the segments that they name into the folder
   * @param onDurable runs before they are applied
   */
  public void recordCopies(
      List<LogRecord> records, Consumer<List<SegmentFile>> fetch, Runnable onDurable) {
    Queue<Change> changes = new ArrayDeque<>(records.size());
    List<SegmentFile> files = new ArrayList<>(0);
    try {
      for (LogRecord record : records) {
        Change change = ChangeCodec.read(new ByteReader(record.payload()), folder);
        changes.add(change);
        change.newRuns().forEach(run -> files.addAll(run.files()));
      }
      if (!files.isEmpty()) {
        awaited = files;
        fetch.accept(files);
        folder.syncNames();
      }
      log.appendCopies(
          records,
          () -> {
            try {
              onDurable.run();
            } finally {
              while (!changes.isEmpty()) {
                state.apply(changes.remove());
              }
            }
          });
    } finally {
      changes.forEach(change -> change.newRuns().forEach(Run::release));
      awaited = List.of();
      folder.sweep();
    }
  }

  /** Whether {@link #recordCopies} knows of a segment that may still be on its way. */
  public boolean isAwaiting(SegmentName name) {
    return awaited.stream().anyMatch(file -> file.name().equals(name));
  }

  public Log log() {
    return log;
  }

  /** Keeps the log from the last checkpoint on, whose position it gives, until {@link #release}. */
  public synchronized LogPosition hold() {
    holds++;
    return checkpointed;
  }

  /** What was kept goes with the next checkpoint. */
  public synchronized void release() {
    holds--;
  }

  /** Takes a checkpoint, and gives it. */
  public synchronized Checkpoint export() {
    checkpoint();
    return Checkpoint.read(disk, directory);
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
      Checkpoint.store(
          disk,
          directory,
          cut.position(),
          cut.history(),
          out -> {
            image.write(out, folder.lastSharedId());
            folder.syncNames();
          });
      durable = true;
      checkpointed = cut.position();
      checkpointedBytes = cut.writtenBytes();
    } finally {
      image.finish(durable);
      folder.sweep();
    }
    if (holds == 0) {
      log.deleteBefore(checkpointed);
    }
  }

  @Override
  public void close() {
    log.close();
  }

  private static ByteWriter encode(Change change) {
    ByteWriter out = new ByteWriter();
    ChangeCodec.write(out, change);
    return out;
  }
}
