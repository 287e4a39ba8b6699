package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.program.Catch;
import io.teraleaf.sql.program.Step;
import io.teraleaf.sql.session.Variable;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The names that one block of a procedure declares, within those of the blocks around it. */
final class ProgramNames {
  private final @Nullable ProgramNames outer;
  private final Map<String, Variable> variables = new HashMap<>();
  private final Map<String, Catch> conditions = new HashMap<>();
  private final Map<String, Step.Cursor> cursors = new HashMap<>();

  ProgramNames(@Nullable ProgramNames outer) {
    this.outer = outer;
  }

  static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  void declare(String name, Variable variable) {
    boolean parameter = outer == null;
    declare(
        variables,
        name,
        variable,
        parameter ? ErrorCode.DUPLICATE_PARAMETER : ErrorCode.DUPLICATE_VARIABLE,
        parameter ? "parameter" : "variable");
  }

  void declare(String name, Catch condition) {
    declare(conditions, name, condition, ErrorCode.DUPLICATE_CONDITION, "condition");
  }

  void declare(String name, Step.Cursor cursor) {
    declare(cursors, name, cursor, ErrorCode.DUPLICATE_CURSOR, "cursor");
  }

  private static <T> void declare(
      Map<String, T> declared, String name, T meaning, ErrorCode code, String kind) {
    if (declared.putIfAbsent(key(name), meaning) != null) {
      throw new SqlException(code, "Duplicate " + kind + ": " + name);
    }
  }

  Optional<Variable> findVariable(String name) {
    return find(names -> names.variables, name);
  }

  Variable variable(String name) {
    return findVariable(name).orElseThrow(() -> undeclared(name));
  }

  static SqlException undeclared(String variable) {
    return new SqlException(ErrorCode.UNDECLARED_VARIABLE, "Undeclared variable: " + variable);
  }

  Catch condition(String name) {
    return find(names -> names.conditions, name).orElseThrow(() -> undefined(name));
  }

  static SqlException undefined(String condition) {
    return new SqlException(ErrorCode.UNDEFINED_CONDITION, "Undefined CONDITION: " + condition);
  }

  Step.Cursor cursor(String name) {
    return find(names -> names.cursors, name)
        .orElseThrow(
            () -> new SqlException(ErrorCode.UNDEFINED_CURSOR, "Undefined CURSOR: " + name));
  }

  private <T> Optional<T> find(Function<ProgramNames, Map<String, T>> kind, String name) {
    for (ProgramNames names = this; names != null; names = names.outer) {
      T found = kind.apply(names).get(key(name));
      if (found != null) {
        return Optional.of(found);
      }
    }
    return Optional.empty();
  }
}
