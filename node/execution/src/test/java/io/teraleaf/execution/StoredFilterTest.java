package io.teraleaf.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters that run on stored codes pass the rows that they pass on decoded values. */
class StoredFilterTest {
  private static final String[] WORDS = {
    "special", "Special", "requests", "spec", "re", "final", " ", " ", "a", "_", "%", "\u0001", "~"
  };
  private static final String[] RARE_WORDS = {"spécial", "ß", "一", "K"};

  @TempDir Path folder;

  /** A filter above a scan works on decoded values. */
  private static void check(TestTable table, Expression condition, Set<String> kernels) {
    List<List<Value>> expected = table.run(new Plan.Filter(table.scan(), condition), true).rows();
    for (boolean simd : List.of(true, false)) {
      TestTable.Result stored = table.run(table.scan(condition), simd);
      assertThat(stored.rows().equals(expected)).as("%s", condition).isTrue();
      kernels.addAll(stored.profile().labels().getOrDefault("kernels", new TreeSet<>()));
    }
  }

  private static String text(Random random, int words, String... extras) {
    return Stream.generate(() ->
            RandomColumns.pick(
                random, extras.length > 0 && random.nextInt(3) == 0 ? extras : WORDS))
        .limit(words)
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"binary", "utf8mb4_bin", "utf8mb4_0900_ai_ci"})
  void likeOnSymbols(String name) {
    Collation collation = Collation.named(name).orElseThrow();
    Random random = new Random(collation.id());
    SqlType type = SqlType.varchar(200).withCollation(collation);
    List<Value> strings = new ArrayList<>();
    for (int row = 0; row < 5000; row++) {
      String plain = text(random, random.nextInt(12));
      String rare = row > 2500 && row % 40 == 0 ? RandomColumns.pick(random, RARE_WORDS) : "";
      strings.add(row % 97 == 0 ? Value.NULL : Value.of(text(random, row % 2) + rare + plain));
    }
    Set<String> kernels = new TreeSet<>();
    try (TestTable table = new TestTable(folder, List.of(type))) {
      table.addSegment(Batch.of(ColumnVector.of(Layout.BYTES, strings)));
      for (int query = 0; query < 40; query++) {
        String pattern =
            RandomColumns.pick(random, "%", "%", "")
                + text(random, random.nextInt(4), "%", "%", "_", "K", "é")
                + RandomColumns.pick(random, "%", "%", "");
        Expression like =
            new Expression.Call(
                "like",
                List.of(table.column(0), new Expression.Literal(Value.of(pattern), type)),
                SqlType.BOOLEAN,
                true);
        check(table, random.nextBoolean() ? like : new Expression.Not(like), kernels);
      }
    }
    assertThat(kernels).contains("filter-symbols");
  }

  @Test
  void twoColumnsByTheirCodes() {
    Random random = new Random(1);
    long[] bases = {0, 30, 31, -500, 1L << 40, Long.MIN_VALUE};
    Set<String> kernels = new TreeSet<>();
    try (TestTable table =
        new TestTable(folder, Collections.nCopies(bases.length, SqlType.BIGINT))) {
      table.addSegment(
          new Batch(
              LongStream.of(bases)
                  .<ColumnVector>mapToObj(base ->
                      LongVector.of(
                          random.longs(700, 0, 200).map(step -> base + 10 * step).toArray()))
                  .toList(),
              700));
      for (int other = 1; other < bases.length; other++) {
        for (ComparisonOperator operator : ComparisonOperator.values()) {
          check(
              table,
              new Expression.Comparison(operator, table.column(0), table.column(other)),
              kernels);
          check(
              table,
              new Expression.Comparison(operator, table.column(other), table.column(0)),
              kernels);
        }
      }
    }
    assertThat(kernels).contains("filter-two-codes/scalar");
  }
}
