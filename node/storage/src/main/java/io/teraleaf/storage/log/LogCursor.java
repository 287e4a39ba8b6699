package io.teraleaf.storage.log;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads a log that is still being written. Its files must be kept meanwhile. */
public final class LogCursor {
  private final Disk disk;
  private final Path directory;
  private long fileNumber;
  private long offset = LogFormat.FILE_HEADER_BYTES;
  private long sequence;

  public LogCursor(Disk disk, Path directory, LogPosition start) {
    this.disk = disk;
    this.directory = directory;
    fileNumber = Math.max(1, start.fileNumber());
    sequence = start.sequence();
  }

  /**
   * Gives the records from {@code first} up to the durable {@code last}, or enough bytes of them.
   */
  public List<LogRecord> read(long first, long last, long enoughBytes) {
    List<LogRecord> records = new ArrayList<>();
    long bytes = 0;
    while (sequence <= last && bytes < enoughBytes) {
      Path path = LogFormat.logPath(directory, fileNumber);
      if (!disk.exists(path)) {
        throw SqlException.corruptFile(path, "it is missing, or the log before it is damaged");
      }
      try (Disk.Mapping mapping = disk.map(path)) {
        MemorySegment file = mapping.memory();
        int salt = LogFormat.saltOf(file);
        while (sequence <= last && bytes < enoughBytes) {
          LogRecord record = LogFormat.readRecord(file, offset, salt, sequence);
          if (record == null) {
            fileNumber++;
            offset = LogFormat.FILE_HEADER_BYTES;
            break;
          }
          offset += LogFormat.RECORD_HEADER_BYTES + record.payload().length;
          if (sequence++ >= first) {
            records.add(record);
            bytes += record.payload().length;
          }
        }
      }
    }
    return records;
  }
}
