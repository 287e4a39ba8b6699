package io.teraleaf.execution.scan;

import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of a scan's conditions, with what can be known of it before any row is read. */
public final class ScanCondition {
  final ColumnTest test;

  /** If given, the condition is that the expressions' values may be among these. */
  final @Nullable WantedKeys keys;

  private final List<Expression> overTable;
  private volatile @Nullable ColumnExpressions compact;

  ScanCondition(Expression condition, ColumnTest test) {
    this(List.of(condition), test, null);
  }

  ScanCondition(List<Expression> overTable, ColumnTest test, @Nullable WantedKeys keys) {
    this.overTable = overTable;
    this.test = test;
    this.keys = keys;
  }

  /** Made late, since a range is tested without it. */
  ColumnExpressions expression() {
    ColumnExpressions known = compact;
    if (known == null) {
      known = ColumnExpressions.of(overTable);
      compact = known;
    }
    return known;
  }

  List<Integer> columns() {
    return test instanceof ColumnTest.Range range
        ? List.of(range.column())
        : expression().columns();
  }

  /** The condition, or the first of the keys, over the table's columns. */
  Expression first() {
    return overTable.getFirst();
  }

  boolean isDeterministic() {
    return overTable.getFirst().isDeterministic();
  }
}
