package io.teraleaf.execution.scan;

import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.pruning.ColumnTests;
import io.teraleaf.sql.expression.Expression;
import java.util.List;

/** One of a scan's conditions, with what can be known of it before any row is read. */
public final class ScanCondition {
  final ColumnTest test;
  final ColumnExpressions expression;
  final boolean deterministic;

  ScanCondition(Expression condition, ColumnTests tests) {
    test = tests.of(condition);
    expression = ColumnExpressions.of(List.of(condition));
    deterministic = condition.isDeterministic();
  }
}
