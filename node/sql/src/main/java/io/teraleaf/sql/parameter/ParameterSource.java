package io.teraleaf.sql.parameter;

import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.LiteralReading;

/** Where each run of a plan finds the value of a parameter. */
public sealed interface ParameterSource {
  /** A literal, by its place among those of the statement. */
  record FromText(int ordinal, LiteralReading reading, ParameterUse use)
      implements ParameterSource {}

  /** A question mark, by its place among those of the statement. */
  record FromArgument(int index, ParameterUse use) implements ParameterSource {}

  record FromVariable(Variable variable) implements ParameterSource {}

  record FromFunction(SessionFunction function) implements ParameterSource {}
}
