package io.teraleaf.storage.rowstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.RangeCondition;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableLimits;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Schemas for rowstore tests, and ways to look at a version. */
final class TestTables {
  static final Path DIRECTORY = Path.of("/partition");
  static final TableLimits LIMITS = new TableLimits(1 << 20, 128 << 20, 65_536, 16 << 20);

  private TestTables() {}

  static TableSchema schema(List<SqlType> types, IntPredicate sparse, IndexSchema... indexes) {
    List<ColumnSchema> columns =
        IntStream.range(0, types.size())
            .mapToObj(column ->
                new ColumnSchema(
                    "c" + column,
                    types.get(column),
                    true,
                    new ColumnDefault.None(),
                    false,
                    sparse.test(column),
                    ""))
            .toList();
    return new TableSchema(
        1,
        0,
        "db",
        "t",
        columns,
        List.of(0),
        List.of(),
        List.of(indexes),
        new TableOptions(true, false, false, 1),
        "");
  }

  static IndexSchema index(long id, IndexSchema.Kind kind, boolean hash, List<Integer> columns) {
    return new IndexSchema(id, "k" + id, kind, hash, columns, IndexSchema.State.READY, "");
  }

  static SegmentFolder folder(SimulatedDisk disk) {
    disk.createDirectories(DIRECTORY);
    return new SegmentFolder(disk, DIRECTORY, RangeCondition::of, new Semaphore(1));
  }

  /** Rows of a BIGINT that counts up and a BIGINT that stays the same. */
  static Batch pairs(long from, long to, long value) {
    long[] values = new long[(int) (to - from)];
    Arrays.fill(values, value);
    return Batch.of(LongVector.of(LongStream.range(from, to).toArray()), LongVector.of(values));
  }

  static RowSet setOf(Collection<Long> addresses) {
    RowSet rows = new RowSet();
    addresses.forEach(rows::add);
    return rows;
  }

  static List<MemoryRows> collect(TableVersion version, @Nullable Seek seek, RowSet hidden) {
    List<MemoryRows> found = new ArrayList<>();
    version.collect(
        seek,
        hidden,
        new TableVersion.Sink() {
          @Override
          public void add(SegmentRows rows) {
            throw new AssertionError("a rowstore gave a segment");
          }

          @Override
          public void add(MemoryRows rows) {
            assertThat(rows.slots()).isPositive();
            found.add(rows);
          }

          @Override
          public void skipSegments(int count) {
            throw new AssertionError("a rowstore skipped a segment");
          }
        });
    return found;
  }

  /** The rows by address, read in pieces that cut across words of slots. */
  static Map<Long, List<Value>> rows(List<MemoryRows> pieces, int columnCount) {
    List<Integer> columns = IntStream.range(RowIds.COLUMN, columnCount).boxed().toList();
    Map<Long, List<Value>> rows = new TreeMap<>();
    for (MemoryRows piece : pieces) {
      for (int from = 0; from < piece.slots(); from += 100) {
        int count = Math.min(100, piece.slots() - from);
        Batch batch = piece.read(columns, from, count);
        assertEquals(batch.size(), piece.read(List.of(), from, count).size());
        for (int row = 0; row < batch.size(); row++) {
          long address = ((LongVector) batch.column(0)).values()[row];
          assertNull(rows.put(address, batch.row(row).subList(1, columns.size())));
        }
      }
    }
    return rows;
  }

  static Map<Long, List<Value>> latest(RowTable table) {
    try (TableVersion version = table.at(TableVersion.LATEST)) {
      return rows(collect(version, null, new RowSet()), table.schema().columns().size());
    }
  }

  static List<Long> match(TableVersion version, IndexSchema index, long... keys) {
    List<Long> addresses = new ArrayList<>();
    version.match(
        index,
        new Keys(Batch.of(LongVector.of(keys)), List.of(SqlType.BIGINT)),
        (_, address) -> addresses.add(address));
    return addresses;
  }

  static byte[] checkpoint(RowTable table, SegmentFolder folder, boolean durable) {
    TableStore.Image image = table.capture();
    ByteWriter out = new ByteWriter();
    image.write(out);
    folder.syncNames();
    image.finish(durable);
    folder.sweep();
    return out.toByteArray();
  }
}
