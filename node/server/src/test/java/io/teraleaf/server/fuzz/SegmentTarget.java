package io.teraleaf.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.Encoding;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import io.teraleaf.storage.segment.SegmentWriter;
import io.teraleaf.storage.segment.SymbolData;
import io.teraleaf.storage.segment.SymbolWalk;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A segment of one column, whose checksums are made right so that the damage is met by the
 * decoders. The input is the file without what the writer derives from the rest: header, checksums,
 * padding.
 *
 * <pre>
 * input = length of the summary (1), footer from the row count to the column's bounds, chunk
 * </pre>
 */
final class SegmentTarget implements Target {
  private static final Path PATH = Path.of("/data/fuzzed.segment");
  private static final int CHUNK_START = 64;
  private static final int READ_ROWS = 2048;

  private final byte[] header =
      Arrays.copyOf(written(Batch.of(LongVector.of(1)), SqlType.INT), CHUNK_START);

  @Override
  public boolean read(byte[] input) {
    if (input.length == 0 || (input[0] & 0xFF) >= input.length) {
      return false;
    }
    try (Arena arena = Arena.ofConfined()) {
      byte[] file = sealed(input);
      MemorySegment memory = arena.allocate(file.length, CHUNK_START);
      memory.copyFrom(MemorySegment.ofArray(file));
      Segment segment = Segment.over(PATH, memory, 0, List.of());
      segment.verify();
      segment.columns().forEach(column -> decode(column, segment.rowCount()));
      return true;
    } catch (SqlException error) {
      if (error.code() != ErrorCode.CORRUPT_FILE) {
        throw error;
      }
      return false;
    }
  }

  private byte[] sealed(byte[] input) {
    int chunkStart = 1 + (input[0] & 0xFF);
    int chunkLength = input.length - chunkStart;
    ByteWriter file = new ByteWriter();
    file.writeRaw(header, 0, CHUNK_START);
    file.writeRaw(input, chunkStart, chunkLength);
    int footerStart = file.size();
    file.writeLong(0);
    file.writeRaw(input, 1, chunkStart - 1);
    file.writeLongCount(CHUNK_START);
    file.writeCount(chunkLength);
    file.writeInt(FileFormat.checksum(input, chunkStart, chunkLength));
    int footerLength = file.size() - footerStart;
    file.writeInt(footerLength);
    file.writeInt(FileFormat.checksum(file.array(), footerStart, footerLength));
    return file.toByteArray();
  }

  /** Reads in each way that a scan or a seek does. */
  private static void decode(SegmentColumn column, int rowCount) {
    ColumnData data = column.data();
    int[] rows =
        IntStream.range(0, 20).map(i -> (int) ((rowCount - 1L) * i / 19)).distinct().toArray();
    for (int row : rows) {
      data.get(row);
    }
    check(column, data.seek(rows, 1), 1);
    check(column, data.seek(rows, rows.length), rows.length);
    int count = Math.min(rowCount, READ_ROWS);
    check(column, data.read(Kernels.best(), 0, count), count);
    check(column, data.read(Kernels.scalar(), rowCount - count / 2, count / 2), count / 2);
    if (data instanceof SymbolData symbols) {
      new SymbolWalk(symbols, new byte[256]).walk(Kernels.best(), 0, count, new int[count]);
    }
  }

  private static void check(SegmentColumn column, ColumnVector read, int count) {
    if (read.layout() != column.type().layout() || RandomColumns.values(read).size() != count) {
      throw new AssertionError("Got %d %s values".formatted(read.size(), read.layout()));
    }
  }

  /** The smallest of some random columns for each layout and encoding, with NULLs and without. */
  @Override
  public List<byte[]> seeds() {
    Random random = new Random(1);
    Map<String, byte[]> smallest = new TreeMap<>();
    Set<Encoding> missing = EnumSet.allOf(Encoding.class);
    for (int round = 0; round < 400; round++) {
      SqlType type = RandomColumns.TYPES.get(round % RandomColumns.TYPES.size());
      Batch rows =
          Batch.of(RandomColumns.column(random, type, RandomColumns.pick(random, 70, 400)));
      byte[] file = written(rows, type);
      SegmentColumn column =
          Segment.over(PATH, MemorySegment.ofArray(file), 0, List.of(type)).column(0);
      missing.remove(column.encoding());
      smallest.merge(
          type.layout() + " " + column.encoding() + " " + (column.nullCount() > 0),
          unsealed(file, column.sizeBytes()),
          (first, second) -> first.length <= second.length ? first : second);
    }
    assertThat(missing).isEmpty();
    return List.copyOf(smallest.values());
  }

  private static byte[] written(Batch rows, SqlType type) {
    Disk disk = new SimulatedDisk(0);
    disk.createDirectories(PATH.getParent());
    SegmentWriter.write(disk, PATH, 0, List.of(type), rows);
    return disk.readAll(PATH);
  }

  private static byte[] unsealed(byte[] file, int chunkLength) {
    int footerEnd = file.length - 2 * Integer.BYTES;
    int footerLength = new ByteReader(file, footerEnd, file.length).readInt();
    ByteWriter derived = new ByteWriter();
    derived.writeLongCount(CHUNK_START);
    derived.writeCount(chunkLength);
    int kept = footerLength - Long.BYTES - derived.size() - Integer.BYTES;
    ByteWriter input = new ByteWriter();
    input.writeByte(kept);
    input.writeRaw(file, footerEnd - footerLength + Long.BYTES, kept);
    input.writeRaw(file, CHUNK_START, chunkLength);
    return input.toByteArray();
  }

  @Override
  public int repeatableRuns() {
    return 5000;
  }
}
