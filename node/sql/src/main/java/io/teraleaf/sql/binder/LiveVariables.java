package io.teraleaf.sql.binder;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.Literals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The user variables that a statement changes as it runs, which so cannot be parameters. */
final class LiveVariables {
  static final LiveVariables NONE = new LiveVariables(Map.of());

  private final Map<String, SqlType> readAs;
  private final Map<String, SqlType> needed;

  /** Each is read as a type, by its name. */
  LiveVariables(Map<String, SqlType> readAs) {
    this.readAs = readAs;
    needed = new HashMap<>(readAs);
  }

  Optional<Expression> read(Variable variable) {
    return Optional.ofNullable(readAs.get(variable.name()))
        .filter(_ -> variable.scope() == Variable.Scope.USER)
        .map(type ->
            new Expression.Call(Variable.READ, List.of(Literals.of(variable.name())), type, false));
  }

  Expression assign(Expression name, Expression value) {
    needed.computeIfPresent(nameIn(name), (_, type) -> holding(type, value.type()));
    return new Expression.Call(Variable.ASSIGN, List.of(name, value), value.type(), false);
  }

  /** The name in the first argument of a call that reads or assigns a variable. */
  static String nameIn(Expression argument) {
    return ((Value.OfBytes) ((Expression.Literal) argument).value()).text();
  }

  /** The types that hold all that has been assigned. */
  Map<String, SqlType> needed() {
    return Map.copyOf(needed);
  }

  /** The roomiest of its kind, so that a sum does not need a wider one at each round. */
  static SqlType holding(SqlType one, SqlType other) {
    SqlType common =
        Coercions.commonType(
            List.of(new Expression.ColumnRef(0, one), new Expression.ColumnRef(1, other)));
    if (common.isString()) {
      return SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, common.collation());
    }
    if (common.isExact()) {
      return common.isInteger() && common.layout() == Layout.LONG
          ? SqlType.BIGINT
          : SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, common.scale());
    }
    return common.isFloating() ? SqlType.DOUBLE : common;
  }
}
