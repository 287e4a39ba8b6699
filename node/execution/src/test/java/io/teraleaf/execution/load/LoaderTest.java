package io.teraleaf.execution.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.sql.statement.LoadField;
import io.teraleaf.sql.statement.LoadFormat;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.Statement;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

/** Files of many chunks; the SQL files cover the options and messages. */
class LoaderTest {
  private static final int ROWS = 200_000;
  private static final SqlType TEXT =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.DEFAULT);
  private static final Statement.LoadData LOAD =
      new Statement.LoadData(
          new TableSchema(
              1,
              "d",
              "t",
              List.of(
                  ColumnSchema.of("id", SqlType.INT),
                  ColumnSchema.of("note", TEXT),
                  ColumnSchema.of("day", SqlType.DATE)),
              List.of(),
              List.of(),
              ""),
          "f.csv",
          new LoadFormat(
              LoadFormat.Encoding.UTF8,
              new byte[] {','},
              '"',
              '\\',
              new byte[0],
              new byte[] {'\n'},
              0,
              null,
              false,
              false),
          List.of(
              new LoadField(OptionalInt.of(0), SqlType.INT),
              new LoadField(OptionalInt.of(1), TEXT),
              new LoadField(OptionalInt.of(2), SqlType.DATE)),
          List.of(),
          new OnDuplicate.Fail());

  private final MemoryBudget memory = MemoryBudget.root("test", Long.MAX_VALUE);

  private long load(InputStream file, RowSink sink) {
    Bindings bindings = new Bindings(List.of(), List.of(), 0, "UTC");
    StrictEvaluator.Engine noExpressions =
        (_, _) -> {
          throw new AssertionError("there is no SET clause");
        };
    return new Loader(noExpressions, new WriteThreads(4))
        .load(
            LOAD,
            file,
            new EvaluationContext(bindings, new Warnings(), CompileMode.NEVER, memory, () -> false),
            sink);
  }

  /** Row {@code i}, from 0, takes the lines {@code 2i + 1} and {@code 2i + 2}. */
  private static InputStream twoLineRows(Map<Integer, String> replaced) {
    StringBuilder file = new StringBuilder();
    for (int row = 0; row < ROWS; row++) {
      file.append(replaced.getOrDefault(row, row + ",\"two\nlines\",2026-01-05")).append('\n');
    }
    return new ByteArrayInputStream(file.toString().getBytes(UTF_8));
  }

  @Test
  void everyRowReachesTheSinkOnce() {
    LongAdder sum = new LongAdder();

    long rows =
        load(
            twoLineRows(Map.of()),
            batch ->
                sum.add(
                    Arrays.stream(((LongVector) batch.column(0)).values(), 0, batch.size()).sum()));

    assertThat(rows).isEqualTo(ROWS);
    assertThat(sum.sum()).isEqualTo((long) ROWS * (ROWS - 1) / 2);
  }

  @Test
  void namesTheFirstBadLineOfSeveral() {
    Map<Integer, String> bad =
        Map.of(100_000, "1,a,never", 100_001, "x,a,2026-01-05", 110_000, "y,a,b", 120_000, "1");

    assertThatThrownBy(() -> load(twoLineRows(bad), _ -> {}))
        .hasMessage("Incorrect date value: 'never' for column 'day' at line 200001 of 'f.csv'");
  }

  @Test
  void failedSinkStopsTheReadingSoon() throws IOException {
    InputStream file = twoLineRows(Map.of());
    SqlException full = new SqlException(ErrorCode.DISK_FULL, "full");

    assertThatThrownBy(() ->
            load(
                file,
                _ -> {
                  throw full;
                }))
        .isSameAs(full);
    assertThat(file.available()).isPositive();
  }

  @Test
  void longLineLoadsWhole() {
    int length = 5 * ChunkReader.WINDOW_BYTES;
    List<Batch> batches = new ArrayList<>();

    load(
        new ByteArrayInputStream(("1," + "x".repeat(length) + ",2026-01-05").getBytes(UTF_8)),
        batches::add);

    assertThat(((BytesVector) batches.getFirst().column(1)).length(0)).isEqualTo(length);
    assertThat(memory.usedBytes()).isZero();
  }

  @Test
  void endlessLineIsRefused() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] into, int from, int length) {
            Arrays.fill(into, from, from + length, (byte) 'x');
            return length;
          }
        };
    InputStream start = new ByteArrayInputStream("1,a,2026-01-05\n2,\"".getBytes(UTF_8));

    assertThatThrownBy(() -> load(new SequenceInputStream(start, endless), _ -> {}))
        .hasMessageStartingWith(
            "Row at line 2 of 'f.csv' is longer than the limit of 67108864 bytes");
    assertThat(memory.usedBytes()).isZero();
  }
}
