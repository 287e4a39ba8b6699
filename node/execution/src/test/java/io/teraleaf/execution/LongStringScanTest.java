package io.teraleaf.execution;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Strings so long that a scan cuts its chunks short, in a dictionary and in pages. */
class LongStringScanTest {
  private static final int ROWS = 2500;

  @ParameterizedTest
  @CsvSource({"3,dictionary", "2500,paged"})
  void everyRowComesOnceInBatchesOfAFewMegabytes(
      int distinct, String encoding, @TempDir Path folder) {
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT, SqlType.varchar(20_000));
    BatchBuilder rows = new BatchBuilder(types, ROWS);
    for (int row = 0; row < ROWS; row++) {
      Value text = row % 7 == 0 ? Value.NULL : Value.of(row % distinct + "x".repeat(10_000));
      rows.appendRow(List.of(Value.of(row), Value.of(row % 5 * 500L), text));
    }
    TableSchema schema =
        TestTable.schema(types, List.of(), List.of(), List.of(TestTable.index(1, false, 1)));
    try (TestTable table = new TestTable(folder, schema)) {
      table.addSegment(rows.build());
      Plan filtered =
          table.scan(
              new Expression.Comparison(
                  ComparisonOperator.GREATER,
                  table.column(1),
                  new Expression.Literal(Value.of(0), SqlType.BIGINT)),
              new Expression.Comparison(
                  ComparisonOperator.GREATER, table.column(0), table.column(1)));
      List<List<Value>> expected =
          IntStream.range(0, ROWS)
              .filter(row -> row % 5 > 0 && row > row % 5 * 500)
              .mapToObj(table.rows::get)
              .toList();
      TestTable.Result all = table.run(table.scan(), true);
      assertThat(all.rows()).isEqualTo(table.rows);
      assertThat(all.profileText()).contains(encoding);
      assertThat(table.run(filtered, true).rows()).isEqualTo(expected);
      for (Plan plan : List.of(table.scan(), filtered)) {
        try (QueryContext context = table.newContext(true, Long.MAX_VALUE);
            ResultStream stream = table.start(plan, context)) {
          BytesVector first = (BytesVector) requireNonNull(stream.next()).column(2);
          assertThat(first.data().length).isLessThan(5 << 20);
          assertThat(first.sizeBytes()).isLessThan(5 << 19);
        }
      }
    }
  }
}
