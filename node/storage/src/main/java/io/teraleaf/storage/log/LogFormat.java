package io.teraleaf.storage.log;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.io.FileFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names and bytes of log files.
 *
 * <pre>
 * N.log    = magic, version, N, first sequence, salt, CRC-32C of these; then records
 * record   = length, sequence, epoch, place in its group, CRC-32C of the payload,
 *            CRC-32C of these xor the salt; then the payload
 * N.synced = magic, version; then marks
 * mark     = the last sequence of a sync, CRC-32C of it
 * </pre>
 *
 * The salt keeps a user's data from ever passing for a record.
 */
final class LogFormat {
  static final FileFormat LOG = FileFormat.of("log file", "TLLG", 1);
  static final FileFormat MARKS = FileFormat.of("list of log syncs", "TLLS", 1);
  static final int FILE_HEADER_BYTES = 32;
  static final int RECORD_HEADER_BYTES = 32;
  static final int MARK_BYTES = 12;

  private static final Pattern NAME = Pattern.compile("(\\d{10,18})\\.(log|synced)");

  record RecordHeader(int length, long sequence, long epoch, int place, int checksum) {}

  private LogFormat() {}

  static Path logPath(Path directory, long number) {
    return directory.resolve(String.format(Locale.ROOT, "%010d.log", number));
  }

  static Path marksPath(Path directory, long number) {
    return directory.resolve(String.format(Locale.ROOT, "%010d.synced", number));
  }

  static OptionalLong numberOf(Path file) {
    Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
  }

  static ByteWriter fileHeader(LogPosition position, int salt) {
    ByteWriter out = new ByteWriter(FILE_HEADER_BYTES);
    LOG.writeHeader(out);
    out.writeLong(position.fileNumber());
    out.writeLong(position.sequence());
    out.writeInt(salt);
    out.writeInt(FileFormat.checksum(out.array(), 0, out.size()));
    return out;
  }

  static int saltOf(MemorySegment file) {
    return new ByteReader(copy(file, FILE_HEADER_BYTES - 2 * Integer.BYTES, Integer.BYTES))
        .readInt();
  }

  static void writeRecord(ByteWriter out, int salt, int place, LogRecord record) {
    byte[] payload = record.payload();
    int start = out.size();
    out.writeInt(payload.length);
    out.writeLong(record.sequence());
    out.writeLong(record.epoch());
    out.writeInt(place);
    out.writeInt(FileFormat.checksum(payload, 0, payload.length));
    out.writeInt(FileFormat.checksum(out.array(), start, out.size() - start) ^ salt);
    out.writeRaw(payload, 0, payload.length);
  }

  /** Null unless a whole and sound record with that sequence is there. */
  static @Nullable LogRecord readRecord(MemorySegment file, long offset, int salt, long sequence) {
    RecordHeader header = readRecordHeader(file, offset, salt);
    long start = offset + RECORD_HEADER_BYTES;
    if (header == null
        || header.sequence() != sequence
        || header.length() > file.byteSize() - start) {
      return null;
    }
    byte[] payload = copy(file, start, header.length());
    return FileFormat.checksum(payload, 0, payload.length) == header.checksum()
        ? new LogRecord(header.epoch(), sequence, payload)
        : null;
  }

  static @Nullable RecordHeader readRecordHeader(MemorySegment file, long offset, int salt) {
    if (file.byteSize() - offset < RECORD_HEADER_BYTES) {
      return null;
    }
    byte[] bytes = copy(file, offset, RECORD_HEADER_BYTES);
    ByteReader in = new ByteReader(bytes);
    RecordHeader header =
        new RecordHeader(in.readInt(), in.readLong(), in.readLong(), in.readInt(), in.readInt());
    int checksum = FileFormat.checksum(bytes, 0, bytes.length - Integer.BYTES) ^ salt;
    return in.readInt() == checksum && header.length() >= 0 ? header : null;
  }

  static byte[] copy(MemorySegment file, long offset, int length) {
    return file.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE);
  }

  static ByteWriter mark(long sequence) {
    ByteWriter out = new ByteWriter(MARK_BYTES);
    out.writeLong(sequence);
    out.writeInt(FileFormat.checksum(out.array(), 0, Long.BYTES));
    return out;
  }

  /** The last sequence that a list of marks shows to be synced; zero if it shows none. */
  static long lastMark(byte[] marks) {
    int count = (marks.length - FileFormat.HEADER_BYTES) / MARK_BYTES;
    for (int index = count - 1; index >= 0; index--) {
      int offset = FileFormat.HEADER_BYTES + index * MARK_BYTES;
      ByteReader in = new ByteReader(marks, offset, offset + MARK_BYTES);
      long sequence = in.readLong();
      if (in.readInt() == FileFormat.checksum(marks, offset, Long.BYTES)) {
        return sequence;
      }
    }
    return 0;
  }
}
