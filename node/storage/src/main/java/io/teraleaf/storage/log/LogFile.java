package io.teraleaf.storage.log;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The log file that is being written, with its marks. For one thread at a time. */
final class LogFile implements AutoCloseable {
  private static final System.Logger LOGGER = System.getLogger(LogFile.class.getName());

  private final Path path;
  private final int salt;
  private final Disk.Output records;
  private final Disk.Output marks;
  private long syncedBytes = LogFormat.FILE_HEADER_BYTES;
  private boolean marking = true;

  private LogFile(Path path, int salt, Disk.Output records, Disk.Output marks) {
    this.path = path;
    this.salt = salt;
    this.records = records;
    this.marks = marks;
  }

  /** Creates an empty file durably. */
  static LogFile create(Disk disk, Path directory, LogPosition position) {
    Path path = LogFormat.logPath(directory, position.fileNumber());
    Disk.Output marks = disk.create(LogFormat.marksPath(directory, position.fileNumber()));
    Disk.Output records = null;
    try {
      ByteWriter marksHeader = new ByteWriter(FileFormat.HEADER_BYTES);
      LogFormat.MARKS.writeHeader(marksHeader);
      append(marks, marksHeader);
      records = disk.create(path);
      int salt = ThreadLocalRandom.current().nextInt();
      append(records, LogFormat.fileHeader(position, salt));
      records.sync();
      disk.syncDirectory(directory);
      return new LogFile(path, salt, records, marks);
    } catch (RuntimeException e) {
      closeQuietly(marks);
      if (records != null) {
        closeQuietly(records);
      }
      throw e;
    }
  }

  Path path() {
    return path;
  }

  long syncedBytes() {
    return syncedBytes;
  }

  /** Writes a group of records, and gives their size. The next call must be {@link #sync}. */
  int write(List<LogRecord> group) {
    int size = 0;
    for (LogRecord record : group) {
      size += LogFormat.RECORD_HEADER_BYTES + record.payload().length;
    }
    ByteWriter bytes = new ByteWriter(size);
    for (int place = 0; place < group.size(); place++) {
      LogFormat.writeRecord(bytes, salt, place, group.get(place));
    }
    append(records, bytes);
    return size;
  }

  void sync(int writtenBytes, long lastSequence) {
    records.sync();
    syncedBytes += writtenBytes;
    mark(lastSequence);
  }

  /** Marks only help to notice damage, so they are not synced and may fail. */
  private void mark(long sequence) {
    try {
      if (marking) {
        append(marks, LogFormat.mark(sequence));
      }
    } catch (SqlException e) {
      marking = false;
      LOGGER.log(Level.WARNING, "No more syncs of {0} are marked: {1}", path, e.getMessage());
    }
  }

  @Override
  public void close() {
    closeQuietly(records);
    closeQuietly(marks);
  }

  private static void append(Disk.Output output, ByteWriter bytes) {
    output.append(bytes.array(), 0, bytes.size());
  }

  /** All that matters has been synced by then, or has already failed. */
  private static void closeQuietly(Disk.Output output) {
    try {
      output.close();
    } catch (SqlException e) {
      LOGGER.log(Level.WARNING, e.getMessage());
    }
  }
}
