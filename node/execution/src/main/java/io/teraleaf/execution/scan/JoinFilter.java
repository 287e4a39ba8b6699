package io.teraleaf.execution.scan;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.pruning.Comparisons;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.util.ArrayList;
import java.util.List;

/**
 * What a join's build side tells the scan of its probe side: the range of each key, a Bloom filter,
 * and the keys themselves if they are few. None of it drops a row that could match.
 */
public final class JoinFilter {
  /** The most build rows for which the scan seeks. */
  private static final int MAX_SOUGHT_ROWS = 2048;

  private final List<Expression> probeKeys;
  private final int buildRows;
  private final List<ScanCondition> conditions = new ArrayList<>();
  private final List<ColumnTest> keyTests = new ArrayList<>();

  /** {@code probeKeys} refer to the table's columns, and each {@link #accepts is accepted}. */
  public JoinFilter(List<Expression> probeKeys, Batch buildKeys, QueryContext context) {
    this.probeKeys = probeKeys;
    buildRows = buildKeys.size();
    for (int key = 0; key < probeKeys.size(); key++) {
      addRange(probeKeys.get(key), buildKeys.column(key));
    }
    ColumnTest listed = isSmall() ? listKeys(buildKeys) : ColumnTest.OPAQUE;
    keyTests.addFirst(listed);
    // The filter is needed until the statement ends, and closing its context frees it.
    if (buildRows <= HashedKeys.MAX_KEYS
        && context.memoryFor("a Bloom filter").tryReserve(HashedKeys.sizeBytes(buildRows))) {
      List<SqlType> types = probeKeys.stream().map(Expression::type).toList();
      conditions.add(
          new ScanCondition(
              probeKeys,
              new ColumnTest.Implying(probeKeys.size() == 1 ? listed : ColumnTest.OPAQUE),
              new HashedKeys(buildKeys, types)));
    }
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
      conditions.add(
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

  /** For the rows that the scan reads. */
  List<ScanCondition> conditions() {
    return conditions;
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
