package io.teraleaf.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a scan reads, skips and frees. The table has ten segments of ascending numbers. */
class ScanBehaviourTest {
  private static final int SEGMENT_ROWS = 40_000;
  private static final AggregateCall COUNT =
      new AggregateCall(AggregateCall.Kind.COUNT, List.of(), false, SqlType.BIGINT);

  private TestTable table;

  @BeforeEach
  void fill(@TempDir Path folder) {
    table = new TestTable(folder, List.of(SqlType.BIGINT));
    for (long first = 0; first < 10 * SEGMENT_ROWS; first += SEGMENT_ROWS) {
      table.addSegment(
          Batch.of(LongVector.of(LongStream.range(first, first + SEGMENT_ROWS).toArray())));
    }
  }

  @AfterEach
  void nothingIsLeftOpen() {
    table.close();
  }

  @ParameterizedTest
  @CsvSource({
    "LESS,405,41",
    "LESS,400,40",
    "LESS_OR_EQUAL,405,41",
    "LESS_OR_EQUAL,400,41",
    "EQUAL,405,0",
    "EQUAL,400,1"
  })
  void aWideningCastDoesNotHideTheColumn(ComparisonOperator operator, long tenths, long expected) {
    SqlType wider = SqlType.decimal(20, 1);
    Expression condition =
        new Expression.Comparison(
            operator,
            new Expression.Cast(table.column(0), wider),
            new Expression.Literal(Value.of(BigInteger.valueOf(tenths)), wider));
    TestTable.Result result =
        table.run(new Plan.Aggregate(table.scan(condition), List.of(), List.of(COUNT)), true);
    assertThat(result.rows()).containsExactly(List.of(Value.of(expected)));
    assertThat(result.profileText()).contains("segments_skipped=" + (expected == 0 ? 10 : 9));
  }

  @Test
  void unfilteredCountAndMaxReadNoRows() {
    AggregateCall max =
        new AggregateCall(AggregateCall.Kind.MAX, List.of(table.column(0)), false, SqlType.BIGINT);
    TestTable.Result result =
        table.run(new Plan.Aggregate(table.scan(), List.of(), List.of(COUNT, max)), true);
    assertThat(result.rows()).containsExactly(List.of(Value.of(400_000), Value.of(399_999)));
    assertThat(table.executor.scanCounts().rowsScanned()).isZero();
  }

  @Test
  void aSmallLimitReadsOneMorsel() {
    assertThat(table.run(new Plan.Limit(table.scan(), 2, 1), true).rows())
        .containsExactly(List.of(Value.of(2)));
    assertThat(table.executor.scanCounts().rowsScanned()).isLessThan(SEGMENT_ROWS);
  }

  @Test
  void aTopNSkipsSegmentsThatCannotMatter() {
    TestTable.Result result =
        table.run(new Plan.TopN(table.scan(), List.of(new SortColumn(0, true)), 1), true);
    assertThat(result.rows()).containsExactly(List.of(Value.of(399_999)));
    assertThat(table.executor.scanCounts().rowsScanned()).isLessThan(5 * SEGMENT_ROWS);
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 60_000})
  void wideRowsStreamInLittleMemory(int length) {
    Expression text = new Expression.Literal(Value.of("x".repeat(length)), SqlType.varchar(length));
    long rows = 0;
    try (QueryContext context = table.newContext(true, 50 << 20);
        ResultStream stream = table.start(new Plan.Project(table.scan(), List.of(text)), context)) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        rows += batch.size();
      }
    }
    assertThat(rows).isEqualTo(400_000);
  }

  @Test
  void aCancelledScanStops() {
    try (QueryContext context = table.newContext(true, Long.MAX_VALUE);
        ResultStream rows = table.start(table.scan(), context)) {
      assertThat(rows.next()).isNotNull();
      context.cancel();
      assertThatThrownBy(rows::next).hasMessageContaining("interrupted");
    }
  }
}
