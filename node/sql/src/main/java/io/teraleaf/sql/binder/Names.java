package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.Variable;
import java.util.Optional;

/** What the names in one clause stand for. */
interface Names {
  /** Fails if the name is unknown. */
  Expression column(ExpressionNode.ColumnName name);

  /** What a name means within a subquery of this clause that has no such column itself. */
  default Expression columnForSubquery(ExpressionNode.ColumnName name) {
    return column(name);
  }

  /** The value of {@code VALUES(name)}. */
  default Expression inserted(ExpressionNode.ColumnName name) {
    throw SqlException.notSupported("VALUES() outside ON DUPLICATE KEY UPDATE");
  }

  /** The value of {@code DEFAULT(name)}, in a clause that has no scope to find the column in. */
  default Optional<Expression> defaultOf(ExpressionNode.ColumnName name) {
    return Optional.empty();
  }

  /** What stands in for a variable in this clause; if nothing, it has the connection's value. */
  default Optional<Expression> variable(Variable variable) {
    return Optional.empty();
  }
}
