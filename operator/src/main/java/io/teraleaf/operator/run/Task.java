package io.teraleaf.operator.run;

import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Statements that may take long, and that may be stopped and repeated at any point.
 *
 * @param key tells it from the resource's other tasks
 * @param body gives what its success changes in the progress
 */
public record Task<P>(String key, Function<Session, UnaryOperator<P>> body) {
  /** What came of a task. */
  public sealed interface Outcome<P> {}

  public record Done<P>(UnaryOperator<P> change) implements Outcome<P> {}

  public record Failed<P>(DatabaseException error) implements Outcome<P> {}

  public Outcome<P> runOn(Supplier<Session> sessions) {
    try (Session session = sessions.get()) {
      return new Done<>(body.apply(session));
    } catch (DatabaseException e) {
      return new Failed<>(e);
    }
  }
}
