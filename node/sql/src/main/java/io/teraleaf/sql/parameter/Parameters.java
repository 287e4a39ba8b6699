package io.teraleaf.sql.parameter;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Parameter;
import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.LiteralReading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parameters of one run of a statement, in order. */
public final class Parameters {
  private final SessionView session;
  private final @Nullable StatementShape shape;
  private final Arguments arguments;
  private final Map<ParameterSource, Parameter> bySource = new LinkedHashMap<>();
  private final List<Value> values = new ArrayList<>();

  /** Without a shape, literals stay in the plan. */
  public Parameters(SessionView session, @Nullable StatementShape shape) {
    this.session = session;
    this.shape = shape;
    arguments = Arguments.NONE;
  }

  /** For a prepared statement, whose literals stay in the plan. */
  public Parameters(Arguments arguments, SessionView session) {
    this.session = session;
    this.arguments = arguments;
    shape = null;
  }

  public Arguments arguments() {
    return arguments;
  }

  /** The parameter for the literal at a position in the text, if literals are made parameters. */
  public Optional<Expression> ofLiteral(int position, LiteralReading reading, ParameterUse use) {
    return shape == null
        ? Optional.empty()
        : Optional.of(of(new ParameterSource.FromText(shape.ordinalAt(position), reading, use)));
  }

  public Expression of(ParameterSource source) {
    return bySource.computeIfAbsent(source, this::add);
  }

  public void addAll(List<ParameterSource> sources) {
    sources.forEach(source -> bySource.put(source, add(source)));
  }

  private Parameter add(ParameterSource source) {
    Literal value =
        switch (source) {
          case ParameterSource.FromText text -> requireNonNull(shape).read(text, session);
          case ParameterSource.FromArgument argument -> arguments.read(argument);
          case ParameterSource.FromVariable(Variable variable) -> session.variable(variable);
          case ParameterSource.FromFunction(SessionFunction function) -> session.function(function);
        };
    values.add(value.value());
    return new Parameter(values.size() - 1, value.type());
  }

  public List<ParameterSource> sources() {
    return List.copyOf(bySource.keySet());
  }

  public List<SqlType> types() {
    return bySource.values().stream().map(Parameter::type).toList();
  }

  public List<Value> values() {
    return List.copyOf(values);
  }
}
