package io.teraleaf.execution.expression;

import io.teraleaf.sql.expression.Expression.Literal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The user variables of a statement that assigns some as it runs. Safe for use by many threads. */
public final class AssignedVariables {
  private final Function<String, Literal> before;
  private final Map<String, Literal> assigned = new ConcurrentHashMap<>();

  /** Takes the values from before the statement, by name. */
  public AssignedVariables(Function<String, Literal> before) {
    this.before = before;
  }

  public Literal get(String name) {
    Literal value = assigned.get(name);
    return value == null ? before.apply(name) : value;
  }

  public void set(String name, Literal value) {
    assigned.put(name, value);
  }

  public Map<String, Literal> assigned() {
    return Map.copyOf(assigned);
  }

  /** For a statement that starts over. */
  public void clear() {
    assigned.clear();
  }
}
