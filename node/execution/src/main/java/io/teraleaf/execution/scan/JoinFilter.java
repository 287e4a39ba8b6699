package io.teraleaf.execution.scan;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.IntegerRange;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.pruning.Comparisons;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What a join's build side tells the scan of its probe side: the range of each key, sets of their
 * values, and the keys themselves if they are few. None of it drops a row that could match.
 */
public final class JoinFilter {
  /** The most build rows for which the scan seeks. */
  private static final int MAX_SOUGHT_ROWS = 2048;

  private final List<Expression> probeKeys;
  private final int buildRows;
  private final List<ScanCondition> bounds = new ArrayList<>();
  private final List<ScanCondition> sets = new ArrayList<>();
  private final List<ColumnTest> keyTests = new ArrayList<>();

  /** {@code probeKeys} refer to the table's columns, and each {@link #accepts is accepted}. */
  public JoinFilter(List<Expression> probeKeys, Batch buildKeys, QueryContext context) {
    this.probeKeys = probeKeys;
    buildRows = buildKeys.size();
    ColumnTest listed = isSmall() ? listKeys(buildKeys) : ColumnTest.OPAQUE;
    keyTests.add(listed);
    ColumnTest implied =
        new ColumnTest.Implying(probeKeys.size() == 1 ? listed : ColumnTest.OPAQUE);
    for (int place = 0; place < probeKeys.size(); place++) {
      Expression key = probeKeys.get(place);
      ColumnVector values = buildKeys.column(place);
      IntegerRange range = IntegerRange.of(values);
      if (range == null) {
        addRange(key, values);
      } else if (range.isEmpty()) {
        keyTests.add(ColumnTest.NEVER);
      } else {
        addBound(key, ComparisonOperator.GREATER_OR_EQUAL, valueOf(range.lowest(), values));
        addBound(key, ComparisonOperator.LESS_OR_EQUAL, valueOf(range.highest(), values));
        if (WantedKeys.suitBits(range, buildRows)) {
          WantedKeys bits = new WantedKeys(Batch.of(values), List.of(key.type()), range, context);
          sets.add(new ScanCondition(List.of(key), implied, bits));
        }
      }
    }
    if (sets.isEmpty() || probeKeys.size() > 1) {
      List<SqlType> types = probeKeys.stream().map(Expression::type).toList();
      sets.add(
          new ScanCondition(probeKeys, implied, new WantedKeys(buildKeys, types, null, context)));
    }
  }

  private static Value valueOf(long integer, ColumnVector like) {
    return like instanceof WideVector ? Value.of(BigInteger.valueOf(integer)) : Value.of(integer);
  }

  /** Whether a key may be computed for rows that would not have reached the join. */
  public static boolean accepts(Expression probeKey) {
    return probeKey instanceof ColumnRef column
        ? column.index() != RowIds.COLUMN
        : probeKey instanceof Cast(ColumnRef source, SqlType _)
            && accepts(source)
            && Traits.isHarmless(probeKey);
  }

  private void addRange(Expression key, ColumnVector values) {
    Collation collation = key.type().collation();
    int lowest = -1;
    int highest = -1;
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        continue;
      }
      if (highest < 0 || RowOrder.compare(values, row, values, highest, collation) > 0) {
        highest = row;
        lowest = lowest < 0 ? row : lowest;
      } else if (RowOrder.compare(values, row, values, lowest, collation) < 0) {
        lowest = row;
      }
    }
    if (lowest < 0) {
      keyTests.add(ColumnTest.NEVER);
      return;
    }
    addBound(key, ComparisonOperator.GREATER_OR_EQUAL, values.get(lowest));
    addBound(key, ComparisonOperator.LESS_OR_EQUAL, values.get(highest));
  }

  private void addBound(Expression key, ComparisonOperator operator, Value bound) {
    ColumnTest test = Comparisons.of(operator, key, bound);
    if (test instanceof ColumnTest.Range) {
      keyTests.add(test);
      bounds.add(
          new ScanCondition(
              new Expression.Comparison(operator, key, new Expression.Literal(bound, key.type())),
              test));
    }
  }

  private ColumnTest listKeys(Batch buildKeys) {
    if (probeKeys.size() == 1) {
      List<Value> values = new ArrayList<>(buildRows);
      for (int row = 0; row < buildRows; row++) {
        if (!buildKeys.column(0).isNull(row)) {
          values.add(buildKeys.column(0).get(row));
        }
      }
      return Comparisons.oneOf(probeKeys.getFirst(), values);
    }
    List<ColumnTest> rows = new ArrayList<>(buildRows);
    for (int row = 0; row < buildRows; row++) {
      List<ColumnTest> parts = new ArrayList<>(probeKeys.size());
      for (int key = 0; key < probeKeys.size(); key++) {
        parts.add(
            Comparisons.of(
                ComparisonOperator.EQUAL, probeKeys.get(key), buildKeys.column(key).get(row)));
      }
      rows.add(new ColumnTest.AllOf(parts));
    }
    return new ColumnTest.AnyOf(rows);
  }

  /** Whether it is plain that no row can match. */
  boolean hasNoKeys() {
    return keyTests.contains(ColumnTest.NEVER);
  }

  boolean isSmall() {
    return buildRows <= MAX_SOUGHT_ROWS;
  }

  int buildRows() {
    return buildRows;
  }

  /** What several filters ask of a scan's rows, with the sets that promise most first. */
  static List<ScanCondition> conditions(List<JoinFilter> filters) {
    List<ScanCondition> all = new ArrayList<>();
    filters.forEach(filter -> all.addAll(filter.sets));
    all.sort(Comparator.comparingDouble(set -> requireNonNull(set.keys).density()));
    filters.forEach(filter -> all.addAll(0, filter.bounds));
    return all;
  }

  /** Tells how many rows the scan has at the most. */
  void expect(long rows) {
    sets.forEach(set -> requireNonNull(set.keys).expect(rows));
  }

  void close() {
    sets.forEach(set -> requireNonNull(set.keys).close());
  }

  /** For choosing partitions and an index. */
  List<ColumnTest> keyTests() {
    return keyTests;
  }

  /** The table's columns that the keys read. */
  List<Integer> columns() {
    return ColumnExpressions.of(probeKeys).columns();
  }
}
