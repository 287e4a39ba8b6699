package io.teraleaf.sql.cache;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.parameter.ParameterSource;
import io.teraleaf.sql.parameter.ParameterTypes;
import io.teraleaf.sql.parameter.ParameterUse;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.session.Assumptions;
import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.Digest;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plan of a prepared statement, and the runs that it can serve. */
public final class PreparedPlan {
  private final Statement statement;
  private final Digest digest;
  private final ParameterSource[] sources;
  private final SqlType[] types;
  private final Map<Integer, Literal> fixedArguments;

  private final Assumptions assumptions;

  public PreparedPlan(
      Statement statement, Digest digest, Parameters parameters, Assumptions assumptions) {
    this.digest = digest;
    this.assumptions = assumptions;
    this.statement = statement;
    sources = parameters.sources().toArray(ParameterSource[]::new);
    types = parameters.types().toArray(SqlType[]::new);
    fixedArguments = parameters.arguments().fixed();
  }

  /** The plan with a run's parameters, unless that run needs another. */
  public @Nullable PlannedStatement serve(List<Literal> arguments, SessionView session) {
    if (!fixedArguments.isEmpty() && !repeatsFixedArguments(arguments)) {
      return null;
    }
    Value[] values = new Value[sources.length];
    for (int index = 0; index < values.length; index++) {
      Literal parameter =
          switch (sources[index]) {
            case ParameterSource.FromArgument(int argument, ParameterUse use) ->
                use == ParameterUse.STORED && arguments.get(argument).value().isNull()
                    ? new Literal(Value.NULL, types[index])
                    : ParameterTypes.shared(arguments.get(argument), use);
            case ParameterSource.FromVariable(Variable variable) -> session.variable(variable);
            case ParameterSource.FromFunction(SessionFunction function) ->
                session.function(function);
            case ParameterSource.FromText text -> throw new AssertionError(text);
          };
      if (!parameter.type().equals(types[index])) {
        return null;
      }
      values[index] = parameter.value();
    }
    List<Value> parameters = Arrays.asList(values);
    return assumptions.holdFor(parameters, session)
        ? new PlannedStatement(statement, parameters, digest)
        : null;
  }

  private boolean repeatsFixedArguments(List<Literal> arguments) {
    for (Map.Entry<Integer, Literal> fixed : fixedArguments.entrySet()) {
      if (!fixed.getValue().equals(arguments.get(fixed.getKey()))) {
        return false;
      }
    }
    return true;
  }
}
