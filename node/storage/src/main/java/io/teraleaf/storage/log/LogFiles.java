package io.teraleaf.storage.log;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a log's files. For one thread at a time, but for what says otherwise.
 *
 * <p>A file whose write or sync fails is never written again. It is cut back to its last synced
 * record, and until that has succeeded no more is written.
 */
final class LogFiles {
  private final Disk disk;
  private final Path directory;
  private final LongConsumer onSync;
  private final AtomicLong writtenBytes = new AtomicLong();
  private @Nullable LogFile file;
  private @Nullable LogFile failedFile;
  private boolean closed;
  private volatile long fileNumber;
  private volatile LogHistory history;

  LogFiles(Disk disk, Path directory, LogReader recovered, LongConsumer onSync) {
    this.disk = disk;
    this.directory = directory;
    this.onSync = onSync;
    history = recovered.history();
    fileNumber = recovered.fileNumber();
    writtenBytes.set(recovered.replayedBytes());
  }

  /** From any thread. */
  long fileNumber() {
    return fileNumber;
  }

  /** From any thread. */
  long writtenBytes() {
    return writtenBytes.get();
  }

  /** From any thread. */
  LogHistory history() {
    return history;
  }

  long nextSequence() {
    return history.end().sequence() + 1;
  }

  /** Whether the next write is certain to meet the disk's last failure, or to be refused. */
  boolean isInTrouble() {
    return closed || failedFile != null;
  }

  /**
   * Writes records, and has them sent while it syncs. Gives the reason if they are certainly in no
   * log, and throws if they may be.
   */
  @Nullable SqlException write(List<LogRecord> group, @Nullable LogShipping shipping) {
    boolean sent = false;
    LogFile target = null;
    long syncNanos;
    try {
      target = openFile();
      int bytes = target.write(group);
      sent = shipping != null && shipping.send(group);
      long syncStart = System.nanoTime();
      target.sync(bytes, group.getLast().sequence());
      syncNanos = System.nanoTime() - syncStart;
      writtenBytes.addAndGet(bytes);
    } catch (RuntimeException | Error e) {
      if (shipping != null) {
        shipping.onWriteFailure(sent);
      }
      if (target != null) {
        failedFile = target;
        closeFile();
        cutFailedFile();
      }
      if (!sent && e instanceof SqlException refusal) {
        return refusal;
      }
      throw e;
    }
    history = history.plus(group);
    onSync.accept(syncNanos);
    return null;
  }

  LogPosition startNewFile() {
    closeFile();
    openFile();
    return new LogPosition(fileNumber, nextSequence());
  }

  void cutFailedFile() {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    if (failedFile != null) {
      disk.truncate(failedFile.path(), failedFile.syncedBytes());
      failedFile = null;
    }
  }

  /** From any thread. */
  void deleteBefore(LogPosition position) {
    for (Path path : disk.list(directory)) {
      if (LogFormat.numberOf(path).orElse(Long.MAX_VALUE) < position.fileNumber()) {
        disk.delete(path);
      }
    }
  }

  void close() {
    closed = true;
    closeFile();
  }

  private LogFile openFile() {
    if (file == null) {
      cutFailedFile();
      long number = fileNumber + 1;
      file = LogFile.create(disk, directory, new LogPosition(number, nextSequence()));
      fileNumber = number;
    }
    return file;
  }

  private void closeFile() {
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
