package io.teraleaf.sql.program;

import io.teraleaf.sql.session.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a procedure's body. Each block and loop has an id, by which jumps name it. */
public sealed interface Step {
  /** The handlers serve the body, but not the declarations or one another. */
  record Block(
      int id,
      List<Step> declarations,
      List<Cursor> cursors,
      List<Handler> handlers,
      List<Step> body)
      implements Step {}

  record Run(Fragment statement) implements Step {}

  /** Gives each of the variables the value, which is computed once, or else NULL. */
  record Assign(List<Variable> variables, @Nullable Fragment value) implements Step {}

  /**
   * IF or CASE.
   *
   * @param subject keeps the value that the branches' conditions compare with
   * @param otherwise null if it is an error that no branch is taken
   */
  record Choice(@Nullable Assign subject, List<Branch> branches, @Nullable List<Step> otherwise)
      implements Step {}

  /** LOOP, WHILE {@code before}, or REPEAT ... UNTIL {@code until}. */
  record Loop(int id, @Nullable Fragment before, List<Step> body, @Nullable Fragment until)
      implements Step {}

  /** LEAVE, or with {@code again} ITERATE. */
  record Jump(int target, boolean again) implements Step {}

  /** Only in a function. */
  record Return(Fragment value) implements Step {}

  record Open(Cursor cursor) implements Step {}

  record Fetch(Cursor cursor, List<Variable> targets) implements Step {}

  record Close(Cursor cursor) implements Step {}

  record Branch(Fragment condition, List<Step> body) {}

  record Cursor(Fragment query) {}

  record Handler(Catch conditions, boolean exits, Step body) {}
}
