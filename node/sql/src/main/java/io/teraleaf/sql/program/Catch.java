package io.teraleaf.sql.program;

import io.teraleaf.core.error.Warnings;

/** The conditions that a handler is for. Where several match, the one listed first here wins. */
public sealed interface Catch {
  record ErrorNumber(long number) implements Catch {}

  record State(String sqlState) implements Catch {}

  enum Kind implements Catch {
    SQLEXCEPTION,
    SQLWARNING,
    NOT_FOUND
  }

  default boolean matches(Warnings.Entry condition) {
    String state = condition.sqlState();
    return switch (this) {
      case ErrorNumber(long number) -> number == condition.number();
      case State(String sqlState) -> sqlState.equals(state);
      case Kind.SQLEXCEPTION ->
          condition.level() == Warnings.Level.ERROR
              && !state.startsWith("01")
              && !state.startsWith("02");
      case Kind.SQLWARNING -> condition.level() == Warnings.Level.WARNING || state.startsWith("01");
      case Kind.NOT_FOUND -> state.startsWith("02");
    };
  }

  /** The lower, the more specific. */
  default int rank() {
    return switch (this) {
      case ErrorNumber _ -> 0;
      case State _ -> 1;
      case Kind _ -> 2;
    };
  }
}
