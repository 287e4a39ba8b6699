package io.teraleaf.execution.function.call;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.FunctionCatalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Functions by name. Filled once, and then only read. */
public final class FunctionTable implements FunctionCatalog {
  private final Map<String, Definition> definitions = new LinkedHashMap<>();
  private String topic = "";

  /** Lets the declarers define the functions of one section of the reference. */
  public void declare(String section, List<Consumer<FunctionTable>> declarers) {
    topic = section;
    declarers.forEach(declarer -> declarer.accept(this));
  }

  public Definition define(String name, String... synonyms) {
    List<String> spellings = Stream.concat(Stream.of(name), Stream.of(synonyms)).toList();
    Definition definition = new Definition(topic, spellings);
    spellings.forEach(spelling -> {
      if (definitions.put(spelling, definition) != null) {
        throw new IllegalStateException(spelling + " is defined twice");
      }
    });
    return definition;
  }

  /** In the order of their declaration. */
  public List<Definition> definitions() {
    return definitions.values().stream().distinct().toList();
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
