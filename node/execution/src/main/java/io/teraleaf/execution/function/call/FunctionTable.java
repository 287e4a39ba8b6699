package io.teraleaf.execution.function.call;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.FunctionCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Functions by name. Filled once, and then only read. */
public final class FunctionTable implements FunctionCatalog {
  private final Map<String, Definition> definitions = new HashMap<>();

  public Definition define(String name, String... synonyms) {
    Definition definition = new Definition(name);
    Stream.concat(Stream.of(name), Stream.of(synonyms))
        .forEach(spelling -> {
          if (definitions.put(spelling, definition) != null) {
            throw new IllegalStateException(spelling + " is defined twice");
          }
        });
    return definition;
  }

  public Set<String> names() {
    return Set.copyOf(definitions.keySet());
  }

  public Definition find(String name) {
    Definition definition = definitions.get(name);
    if (definition == null) {
      throw new SqlException(ErrorCode.UNKNOWN_FUNCTION, "FUNCTION " + name + " does not exist");
    }
    return definition;
  }

  @Override
  public Expression resolve(String name, List<Expression> arguments) {
    return find(name).resolve(name, arguments);
  }

  /** Resolves a call that another function is rewritten to. */
  public Expression call(String name, Expression... arguments) {
    return resolve(name, List.of(arguments));
  }
}
