package io.teraleaf.server.variable;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;

/** The declaration of a system variable. */
record SystemVariable(String name, SqlType type, Value initial, Rule rule) {
  private static final SqlType TEXT = SqlType.varchar(1024);

  static SystemVariable flag(String name, boolean initial) {
    return new SystemVariable(name, SqlType.BOOLEAN, Value.of(initial ? 1 : 0), Rules::flag);
  }

  static SystemVariable number(String name, long initial, long least, long most) {
    return new SystemVariable(name, SqlType.BIGINT, Value.of(initial), Rules.range(least, most));
  }

  static SystemVariable text(String name, String initial, Rule rule) {
    return new SystemVariable(name, TEXT, Value.of(initial), rule);
  }

  static SystemVariable constant(String name, long value) {
    return new SystemVariable(name, SqlType.BIGINT, Value.of(value), Rules.readOnly());
  }

  static SystemVariable constant(String name, String value) {
    return text(name, value, Rules.readOnly());
  }

  SystemVariable readOnly() {
    return new SystemVariable(name, type, initial, Rules.readOnly());
  }

  /** MySQL lets this variable change what statements mean; here only its initial value holds. */
  SystemVariable fixed() {
    return new SystemVariable(
        name,
        type,
        initial,
        proposal -> {
          if (!rule.accept(proposal).equals(initial)) {
            throw proposal.notSupported(proposal.text());
          }
          return initial;
        });
  }

  /** A value as an expression sees it. Drivers expect a flag to be an ordinary integer. */
  Literal literal(Value value) {
    return new Literal(value, isFlag() ? SqlType.BIGINT : type);
  }

  /** A value as SHOW VARIABLES prints it. */
  String show(Value value) {
    if (isFlag()) {
      return value.equals(Value.of(0)) ? "OFF" : "ON";
    }
    return value.isNull() ? "" : ValueText.of(type, value);
  }

  private boolean isFlag() {
    return type.equals(SqlType.BOOLEAN);
  }
}
