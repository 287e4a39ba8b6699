package io.teraleaf.storage.log;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Replays a log and cuts off its torn tail.
 *
 * <p>An unreadable record is a torn tail only if nothing shows that it was synced. Three things can
 * show it: a later file, a mark, and a record of a later group.
 */
final class LogReader {
  private static final ValueLayout.OfLong SEQUENCE =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private static final String DRAFT_NAME = "log.new";
  private static final int COPY_BYTES = 1 << 20;

  private final Disk disk;
  private final Path directory;
  private final Consumer<ByteReader> replay;
  private long fileNumber;
  private long nextSequence;
  private long replayedBytes;
  private int salt;
  private LogHistory history;

  LogReader(Disk disk, Path directory, LogHistory before, Consumer<ByteReader> replay) {
    history = before;
    this.disk = disk;
    this.directory = directory;
    this.replay = replay;
  }

  /** The number of the last file. */
  long fileNumber() {
    return fileNumber;
  }

  LogHistory history() {
    return history;
  }

  long replayedBytes() {
    return replayedBytes;
  }

  void read(LogPosition start) {
    fileNumber = start.fileNumber();
    nextSequence = start.sequence();
    if (disk.exists(directory.resolve(DRAFT_NAME))) {
      disk.delete(directory.resolve(DRAFT_NAME));
    }
    long last = fileNumber;
    for (Path file : disk.list(directory)) {
      last = Math.max(last, LogFormat.numberOf(file).orElse(0));
    }
    if (last > start.fileNumber() && wasNeverUsed(last)) {
      disk.delete(LogFormat.logPath(directory, last));
      disk.delete(LogFormat.marksPath(directory, last));
      last--;
    }
    for (long number = Math.max(1, start.fileNumber()); number <= last; number++) {
      readFile(number, number == last);
      fileNumber = number;
    }
  }

  /** A crash may leave a new file in any state, but never with more than its header. */
  private boolean wasNeverUsed(long number) {
    Path path = LogFormat.logPath(directory, number);
    if (disk.exists(path)) {
      try (Disk.Mapping file = disk.map(path)) {
        if (file.memory().byteSize() > LogFormat.FILE_HEADER_BYTES) {
          return false;
        }
      }
    }
    return lastMark(number) == 0;
  }

  private long lastMark(long number) {
    Path path = LogFormat.marksPath(directory, number);
    return disk.exists(path) ? LogFormat.lastMark(disk.readAll(path)) : 0;
  }

  private void readFile(long number, boolean isLast) {
    Path path = LogFormat.logPath(directory, number);
    if (!disk.exists(path)) {
      throw SqlException.corruptFile(path, "it is missing");
    }
    long lastMark = lastMark(number);
    long end;
    try (Disk.Mapping mapping = disk.map(path)) {
      MemorySegment file = mapping.memory();
      readFileHeader(path, file, number);
      end = replayRecords(path, file);
      boolean hasTail = end < file.byteSize();
      if (lastMark >= nextSequence || (hasTail && (!isLast || hasLaterGroup(file, end)))) {
        throw SqlException.corruptFile(
            path,
            "record %d at byte %d was synced but %s"
                .formatted(
                    nextSequence, end, hasTail ? "is cut short or fails its checksum" : "is gone"));
      }
    }
    replayedBytes += end - LogFormat.FILE_HEADER_BYTES;
    if (isLast && end > LogFormat.FILE_HEADER_BYTES && lastMark < nextSequence - 1) {
      rewrite(path, end);
    }
    if (isLast) {
      // Also syncs: a killed process may have left whole records that are only in the page cache.
      disk.truncate(path, end);
    }
  }

  /**
   * Records that no mark vouches for may be left from a failed sync. The kernel then serves them
   * from its cache but never writes them, and only a copy makes them durable.
   */
  private void rewrite(Path path, long length) {
    Path draft = directory.resolve(DRAFT_NAME);
    try (Disk.Mapping source = disk.map(path);
        Disk.Output copy = disk.create(draft)) {
      for (long offset = 0; offset < length; offset += COPY_BYTES) {
        byte[] piece =
            LogFormat.copy(source.memory(), offset, (int) Math.min(COPY_BYTES, length - offset));
        copy.append(piece, 0, piece.length);
      }
      copy.sync();
    } catch (SqlException e) {
      if (e.code() != ErrorCode.DISK_FULL) {
        throw e;
      }
      // A node must be able to start on a full disk, so that tables can be dropped.
      disk.delete(draft);
      return;
    }
    disk.rename(draft, path);
    disk.syncDirectory(directory);
  }

  private void readFileHeader(Path path, MemorySegment file, long number) {
    if (file.byteSize() < LogFormat.FILE_HEADER_BYTES) {
      throw SqlException.corruptFile(path, "it is too short to be a log file");
    }
    byte[] bytes = LogFormat.copy(file, 0, LogFormat.FILE_HEADER_BYTES);
    ByteReader in = new ByteReader(bytes);
    LogFormat.LOG.checkHeader(path, in);
    long foundNumber = in.readLong();
    long firstSequence = in.readLong();
    salt = in.readInt();
    int checksum = FileFormat.checksum(bytes, 0, bytes.length - Integer.BYTES);
    FileFormat.verify(path, "its header", in.readInt(), checksum);
    if (foundNumber != number) {
      throw SqlException.corruptFile(
          path, "it should be log file " + number + " but is " + foundNumber);
    }
    if (firstSequence != nextSequence) {
      throw SqlException.corruptFile(
          LogFormat.logPath(directory, fileNumber),
          "it should end with record %d but ends with %d"
              .formatted(firstSequence - 1, nextSequence - 1));
    }
  }

  /** Gives the offset after the last good record. */
  private long replayRecords(Path path, MemorySegment file) {
    long offset = LogFormat.FILE_HEADER_BYTES;
    while (true) {
      LogRecord record = LogFormat.readRecord(file, offset, salt, nextSequence);
      if (record == null) {
        return offset;
      }
      try {
        replay.accept(new ByteReader(record.payload()));
      } catch (IllegalArgumentException e) {
        throw SqlException.corruptFile(
            path, "record " + nextSequence + " makes no sense: " + e.getMessage());
      }
      nextSequence++;
      history = history.plus(record);
      offset += LogFormat.RECORD_HEADER_BYTES + record.payload().length;
    }
  }

  /** A group is written only after the one before it has been synced. */
  private boolean hasLaterGroup(MemorySegment file, long from) {
    long size = file.byteSize();
    for (long offset = from; offset <= size - LogFormat.RECORD_HEADER_BYTES; offset++) {
      long sequence = file.get(SEQUENCE, offset + Integer.BYTES);
      if (sequence > nextSequence && sequence - nextSequence < size) {
        LogFormat.RecordHeader header = LogFormat.readRecordHeader(file, offset, salt);
        if (header != null && sequence - header.place() > nextSequence) {
          return true;
        }
      }
    }
    return false;
  }
}
