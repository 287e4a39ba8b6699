package io.teraleaf.sql.statement;

import io.teraleaf.core.error.ConditionItem;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.session.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that serves procedures, but works outside them too. */
public sealed interface ProgramStatement {
  /**
   * A CALL.
   *
   * @param arguments gives one row
   * @param outputs one for each OUT or INOUT parameter
   */
  record Call(ProcedureSchema procedure, Query arguments, List<Output> outputs)
      implements ProgramStatement {}

  /** Where the value of a parameter goes: to a variable, or else to the question mark. */
  record Output(int parameter, @Nullable Variable variable, int placeholder) {}

  /** The query gives one row. */
  record Do(Query values) implements ProgramStatement {}

  record SelectInto(Statement.Select select, List<Variable> targets) implements ProgramStatement {}

  /** A SELECT whose columns assign variables, with the assignments that come before it. */
  record SelectAssigning(Statement.Select select, Statement.SetVariables start)
      implements ProgramStatement {}

  /**
   * SIGNAL, or with {@code again} RESIGNAL, which alone may lack an SQLSTATE.
   *
   * @param values gives one row, with a column for each item
   */
  record Raise(boolean again, @Nullable String sqlState, List<ConditionItem> items, Query values)
      implements ProgramStatement {}

  /** GET DIAGNOSTICS, which leaves them as they are. */
  sealed interface Get extends ProgramStatement {}

  record GetCounts(boolean stacked, List<Variable> targets, List<Count> items) implements Get {}

  /** The query gives the condition's number, from 1. */
  record GetCondition(
      boolean stacked, Query number, List<Variable> targets, List<ConditionItem> items)
      implements Get {}

  /** A statement about one that is prepared by name. The name is in lower case. */
  sealed interface Dynamic extends ProgramStatement {}

  /** The query gives the text. */
  record Prepare(String name, Query text) implements Dynamic {}

  record Execute(String name, List<Variable> arguments) implements Dynamic {}

  record Deallocate(String name) implements Dynamic {}

  enum Count {
    NUMBER,
    ROW_COUNT
  }
}
