package io.teraleaf.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Plan;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeks and partition pruning, against the same conditions in a filter above a whole scan. */
class SeekTest {
  private static final SqlType EXACT_TEXT = SqlType.varchar(9).withCollation(Collation.UTF8MB4_BIN);
  private static final List<SqlType> NUMBERS =
      List.of(
          SqlType.INT,
          SqlType.BIGINT,
          SqlType.BIGINT_UNSIGNED,
          SqlType.decimal(10, 1),
          SqlType.decimal(30, 2),
          SqlType.DOUBLE);
  private static final List<SqlType> STRINGS =
      List.of(SqlType.varchar(9), EXACT_TEXT, SqlType.varchar(9).withCollation(Collation.BINARY));
  private static final String[] LETTERS = {
    "a", "A", "á", "b", "z", "Z", "ß", "s", "9", "_", "%", "\\", "\u0001", "一", "\uFFFD"
  };

  @TempDir Path folder;

  @Test
  void seeksLoseNoRow() throws IOException {
    int sought = 0;
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(Hashes.mix(seed));
      List<SqlType> types = List.of(type(random), type(random), type(random));
      TableSchema schema =
          TestTable.schema(
              types,
              RandomColumns.pick(random, List.of(0), List.of(1, 0)),
              List.of(new SortColumn(2, random.nextBoolean()), SortColumn.ascending(0)),
              List.of(TestTable.index(1, true, 1, 0), TestTable.index(2, false, 0, 1)));
      try (TestTable table =
          new TestTable(Files.createDirectory(folder.resolve("s" + seed)), schema)) {
        table.addSegment(rows(random, types, 300), row -> row % 7 == 0);
        table.addSegment(rows(random, types, 3));
        table.addBuffered(rows(random, types, 40));
        for (int query = 0; query < 60; query++) {
          List<Expression> conditions =
              Stream.generate(() -> condition(random, table, 2))
                  .limit(1 + random.nextInt(2))
                  .toList();
          TestTable.Result result =
              table.run(table.scan(conditions.toArray(Expression[]::new)), true);
          Plan twin = table.scan();
          for (Expression condition : conditions) {
            twin = new Plan.Filter(twin, condition);
          }
          assertThat(result.rows())
              .as("seed %d: %s", seed, conditions)
              .isEqualTo(table.run(twin, true).rows());
          sought +=
              result.profile().labels().containsKey("index") && !result.rows().isEmpty() ? 1 : 0;
        }
      }
    }
    assertThat(sought).isGreaterThan(200);
  }

  @Test
  void theEndsOfSortedSegmentsHoldTheFirstRows() throws IOException {
    long picked = 0;
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(Hashes.mix(seed));
      List<SqlType> types = List.of(type(random));
      TableSchema schema =
          TestTable.schema(types, List.of(), List.of(new SortColumn(0, seed % 2 == 0)), List.of());
      try (TestTable table =
          new TestTable(Files.createDirectory(folder.resolve("s" + seed)), schema)) {
        table.addSegment(rows(random, types, 200), _ -> random.nextInt(3) == 0);
        table.addSegment(rows(random, types, 20));
        for (int query = 0; query < 20; query++) {
          Expression[] bounds =
              Stream.generate(() ->
                      Coercions.compare(
                          RandomColumns.pick(random, ComparisonOperator.values()),
                          table.column(0),
                          new Literal(value(random, types.getFirst()), types.getFirst())))
                  .limit(random.nextInt(3))
                  .toArray(Expression[]::new);
          List<SortColumn> keys = List.of(new SortColumn(0, random.nextBoolean()));
          int count = 1 + random.nextInt(30);
          TestTable.Result top = table.run(new Plan.TopN(table.scan(bounds), keys, count), true);
          Plan twin = new Plan.Limit(new Plan.Sort(table.scan(bounds), keys), 0, count);
          Collation collation = types.getFirst().collation();
          assertThat(top.rows())
              .as("seed %d: %s", seed, List.of(bounds))
              .usingElementComparator(
                  (a, b) -> Value.compare(a.getFirst(), b.getFirst(), collation))
              .isEqualTo(table.run(twin, true).rows());
          picked += bounds.length == 0 && top.profileText().contains("rows_picked") ? 1 : 0;
        }
      }
    }
    assertThat(picked).isGreaterThan(100);
  }

  /** A condition is written as the columns that equal a value, then those above one. */
  @ParameterizedTest
  @CsvSource({
    "0, '', sort key",
    "1, '', i2",
    "1 2, '', i1",
    "1, 2, i2",
    "1, 0, i2",
    "'', 0 1, sort key",
    "1 2 3, '', unique",
    "'', 3, unique",
    "2, '', ''",
    "4, '', ''"
  })
  void theNarrowestKeyIsChosen(String equal, String above, String expected) {
    IndexSchema unique =
        new IndexSchema(
            3, "unique", IndexSchema.Kind.UNIQUE, false, List.of(3), IndexSchema.State.READY, "");
    List<IndexSchema> indexes =
        List.of(
            TestTable.index(1, true, 1, 2),
            TestTable.index(2, false, 1),
            unique,
            TestTable.index(4, false, 4).withState(IndexSchema.State.BUILDING));
    TableSchema schema =
        TestTable.schema(
            Collections.nCopies(5, SqlType.INT),
            List.of(),
            List.of(SortColumn.ascending(0)),
            indexes);
    try (TestTable table = new TestTable(folder, schema)) {
      Expression[] conditions =
          Stream.concat(
                  comparisons(table, equal, ComparisonOperator.EQUAL),
                  comparisons(table, above, ComparisonOperator.GREATER))
              .toArray(Expression[]::new);
      OperatorProfile profile = table.run(table.scan(conditions), true).profile();
      assertThat(String.join("", profile.labels().getOrDefault("index", new TreeSet<>())))
          .isEqualTo(expected);
    }
  }

  private static Stream<Expression> comparisons(
      TestTable table, String columns, ComparisonOperator operator) {
    return Pattern.compile(" ")
        .splitAsStream(columns)
        .filter(column -> !column.isEmpty())
        .map(column ->
            Coercions.compare(
                operator,
                table.column(Integer.parseInt(column)),
                new Literal(Value.of(1), SqlType.BIGINT)));
  }

  private static SqlType type(Random random) {
    List<SqlType> family = random.nextBoolean() ? NUMBERS : STRINGS;
    return family.get(random.nextInt(family.size()));
  }

  private static Batch rows(Random random, List<SqlType> types, int count) {
    return new Batch(
        types.stream()
            .map(type ->
                ColumnVector.of(
                    type.layout(),
                    Stream.generate(() -> value(random, type)).limit(count).toList()))
            .toList(),
        count);
  }

  private static Value value(Random random, SqlType type) {
    if (random.nextInt(20) == 0) {
      return Value.NULL;
    }
    if (type.isString()) {
      return Value.of(random.nextInt(5) == 0 ? "" + random.nextInt(4) : text(random, 3));
    }
    // Doubles cannot tell the large ones apart.
    boolean large = type.kind() == TypeKind.BIGINT && random.nextInt(4) == 0;
    long number =
        large
            ? RandomColumns.pick(random, 1L << 53, Long.MAX_VALUE) - random.nextInt(3)
            : (random.nextInt(8) - (type.unsigned() ? 0 : 3))
                * Math.powExact(10L, random.nextInt(type.scale() + 1));
    return switch (type.layout()) {
      case DOUBLE ->
          Value.of(
              RandomColumns.pick(random, -0.0, number / 10.0, (double) number, 0x1p53, 0x1p63));
      case WIDE -> Value.of(BigInteger.valueOf(number));
      default -> Value.of(number);
    };
  }

  private static String text(Random random, int longest) {
    return Stream.generate(() -> RandomColumns.pick(random, LETTERS))
        .limit(random.nextInt(longest + 1))
        .collect(Collectors.joining());
  }

  private static Expression condition(Random random, TestTable table, int depth) {
    Expression column = table.column(random.nextInt(3));
    Supplier<Expression> constant = () -> constant(random, column.type());
    Supplier<List<Expression>> terms =
        () -> Stream.generate(() -> condition(random, table, depth - 1)).limit(2).toList();
    return switch (random.nextInt(depth == 0 ? 6 : 8)) {
      case 0, 1 -> Coercions.compare(ComparisonOperator.EQUAL, column, constant.get());
      case 2 ->
          Coercions.compare(
              RandomColumns.pick(random, ComparisonOperator.values()), constant.get(), column);
      case 3 -> Coercions.inList(column, Stream.generate(constant).limit(4).toList());
      case 4, 5 ->
          column.type().isString()
              ? like(column, text(random, 2) + RandomColumns.pick(random, "%", "%", "_", ""))
              : Coercions.compare(ComparisonOperator.LESS, column, constant.get());
      case 6 -> new Expression.Or(terms.get());
      default -> new Expression.And(terms.get());
    };
  }

  private static Expression constant(Random random, SqlType near) {
    List<SqlType> family = near.isString() ? STRINGS : NUMBERS;
    SqlType type =
        random.nextInt(8) == 0 ? type(random) : family.get(random.nextInt(family.size()));
    Expression literal = new Literal(value(random, type), type);
    return near.isString() && type.equals(EXACT_TEXT) && near.collation() != Collation.BINARY
        ? Coercions.collate(literal, Collation.UTF8MB4_BIN)
        : literal;
  }

  private static Expression like(Expression column, String pattern) {
    return new Expression.Call(
        "like",
        List.of(column, new Literal(Value.of(pattern), column.type())),
        SqlType.BOOLEAN,
        true);
  }
}
