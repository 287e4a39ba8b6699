package io.teraleaf.server.variable;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The values of one connection's variables, and how SET changes them.
 *
 * @param assigned keyed in the scope USER, SESSION or NEXT_TRANSACTION
 */
record VariableValues(SystemVariables declared, Map<Variable, Literal> assigned) {
  static final Value ON = Value.of(1);

  private static final int MAX_USER_VARIABLES = 4096;

  private static final long MAX_USER_VARIABLE_BYTES = 64L << 20;

  private static final Literal UNSET = new Literal(Value.NULL, SqlType.NULL);

  /** No expression gives this. */
  private static final Literal UNKNOWN = new Literal(Value.of("unknown"), SqlType.NULL);

  VariableValues forgetting(Variable variable) {
    Map<Variable, Literal> changed = new HashMap<>(assigned);
    changed.put(variable, UNKNOWN);
    checkUserVariableLimits(changed);
    return new VariableValues(declared, changed);
  }

  VariableValues speaking(CharacterSet set) {
    Map<Variable, Literal> changed = new HashMap<>(assigned);
    Stream.of(
            SystemVariables.CLIENT_CHARACTER_SET,
            SystemVariables.CONNECTION_CHARACTER_SET,
            SystemVariables.RESULTS_CHARACTER_SET)
        .forEach(name -> changed.put(inSession(name), Literals.of(set.sqlName())));
    return new VariableValues(declared, changed);
  }

  Literal get(Variable variable) {
    if (variable.scope() == Variable.Scope.USER) {
      Literal value = assigned.getOrDefault(variable, UNSET);
      if (value.equals(UNKNOWN)) {
        throw variable.setByFunction();
      }
      return value;
    }
    SystemVariable declaration = declared.get(variable.name());
    boolean global = variable.scope() == Variable.Scope.GLOBAL;
    return declaration.literal(global ? declared.global(declaration) : value(variable.name()));
  }

  Map<String, String> show(boolean global) {
    Map<String, String> rows = new HashMap<>();
    for (SystemVariable variable : declared.all()) {
      rows.put(
          variable.name(),
          variable.show(global ? declared.global(variable) : value(variable.name())));
    }
    return rows;
  }

  VariableValues with(List<Statement.SetTarget> targets, List<Literal> values, Warnings warnings) {
    Map<Variable, Literal> changed = new HashMap<>(assigned);
    for (int i = 0; i < targets.size(); i++) {
      Statement.SetTarget target = targets.get(i);
      Variable variable = target.variable();
      Literal given = values.get(i);
      switch (variable.scope()) {
        case USER -> changed.put(variable, asPlainValue(given));
        case DEFAULT, SESSION -> {
          if (SystemVariables.isOnlyGlobal(variable.name())) {
            throw new SqlException(
                ErrorCode.GLOBAL_VARIABLE,
                "Variable '%s' is a GLOBAL variable and should be set with SET GLOBAL"
                    .formatted(variable.name()));
          }
          if (target.toDefault() && SystemVariables.isSetGlobally(variable.name())) {
            changed.remove(inSession(variable.name()));
          } else {
            changed.put(inSession(variable.name()), check(target, given, warnings));
          }
          if (variable.name().equals(SystemVariables.CONNECTION_CHARACTER_SET)) {
            changed.remove(inSession(SystemVariables.CONNECTION_COLLATION));
          }
        }
        case NEXT_TRANSACTION -> changed.put(variable, check(target, given, warnings));
        case LOCAL -> throw new IllegalArgumentException(variable.name() + " is a procedure's");
        case GLOBAL -> {
          if (SystemVariables.PASSED_OVER.contains(variable.name())) {
            warnings.warn(
                ErrorCode.NOT_SUPPORTED,
                variable.name() + " was not set, as Teraleaf has no such global setting");
          } else if (!SystemVariables.isSetGlobally(variable.name())) {
            throw SqlException.notSupported("SET GLOBAL " + declared.get(variable.name()).name());
          }
        }
      }
    }
    checkUserVariableLimits(changed);
    return new VariableValues(declared, changed);
  }

  List<CatalogChange> globalChanges(
      List<Statement.SetTarget> targets, List<Literal> values, Warnings warnings) {
    List<CatalogChange> changes = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      Statement.SetTarget target = targets.get(i);
      String name = target.variable().name();
      if (target.variable().scope() == Variable.Scope.GLOBAL
          && SystemVariables.isSetGlobally(name)) {
        long value = ((Value.OfLong) check(target, values.get(i), warnings).value()).value();
        changes.add(new CatalogChange.SetGlobal(name, target.toDefault() ? null : value));
      }
    }
    return changes;
  }

  VariableValues withoutNextTransaction() {
    Map<Variable, Literal> kept = new HashMap<>(assigned);
    kept.keySet().removeIf(VariableValues::isForNext);
    return new VariableValues(declared, kept);
  }

  VariableValues withoutInsertId() {
    Map<Variable, Literal> kept = new HashMap<>(assigned);
    kept.remove(inSession(SystemVariables.INSERT_ID));
    return new VariableValues(declared, kept);
  }

  boolean choseNextTransaction() {
    return assigned.keySet().stream().anyMatch(VariableValues::isForNext);
  }

  boolean isSetInSession(String name) {
    return assigned.containsKey(inSession(name));
  }

  boolean isOn(String name) {
    return value(name).equals(ON);
  }

  String text(String name) {
    return text(value(name));
  }

  Value ofNextTransaction(String name) {
    Literal chosen = assigned.get(new Variable(Variable.Scope.NEXT_TRANSACTION, name));
    return chosen == null ? value(name) : chosen.value();
  }

  long number(String name) {
    return ((Value.OfLong) value(name)).value();
  }

  Duration seconds(String name) {
    return Duration.ofSeconds(number(name));
  }

  CharacterSet characterSet(String variable) {
    Value name = value(variable);
    return name.isNull()
        ? CharacterSet.BINARY
        : CharacterSet.valueOf(text(name).toUpperCase(Locale.ROOT));
  }

  private Value value(String name) {
    Literal literal = assigned.get(inSession(name));
    return literal == null ? declared.global(declared.get(name)) : literal.value();
  }

  /**
   * As in MySQL, a user variable keeps an ENUM, a SET or JSON as text, and a YEAR or a BIT as a
   * number.
   */
  private static Literal asPlainValue(Literal given) {
    SqlType type = given.type();
    if (type.collation() == Collation.EXACT_LITERAL) {
      return new Literal(given.value(), type.withCollation(Collation.UTF8MB4_BIN));
    }
    if (IrregularDates.isOne(type, given.value())) {
      // A plan takes a variable that is a date for a day of the calendar.
      return Literals.of(ValueText.of(type, given.value()));
    }
    if (type.isListed() || type.isJson()) {
      return new Literal(given.value(), CommonTypes.string(type.length(), type.collation()));
    }
    return type.isInteger() && !type.isPlainInteger()
        ? new Literal(given.value(), SqlType.integer(TypeKind.BIGINT, type.layout() == Layout.WIDE))
        : given;
  }

  private static boolean isForNext(Variable variable) {
    return variable.scope() == Variable.Scope.NEXT_TRANSACTION;
  }

  private Literal check(Statement.SetTarget target, Literal given, Warnings warnings) {
    SystemVariable declaration = declared.get(target.variable().name());
    Literal offered = target.toDefault() ? declaration.literal(declaration.initial()) : given;
    return declaration.literal(
        declaration.rule().accept(new Proposal(declaration.name(), offered, warnings)));
  }

  private static void checkUserVariableLimits(Map<Variable, Literal> variables) {
    int count = 0;
    long bytes = 0;
    for (Map.Entry<Variable, Literal> entry : variables.entrySet()) {
      count += entry.getKey().scope() == Variable.Scope.USER ? 1 : 0;
      bytes += entry.getKey().name().length();
      bytes += entry.getValue().value() instanceof Value.OfBytes(byte[] value) ? value.length : 0;
    }
    if (count > MAX_USER_VARIABLES || bytes > MAX_USER_VARIABLE_BYTES) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "A connection may have %d user variables, of %d bytes in all"
              .formatted(MAX_USER_VARIABLES, MAX_USER_VARIABLE_BYTES));
    }
  }

  static String text(Value value) {
    return ((Value.OfBytes) value).text();
  }

  private static Variable inSession(String name) {
    return new Variable(Variable.Scope.SESSION, name);
  }
}
