package io.teraleaf.server.sqlfile;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** One record of a SQL file. */
record Step(int line, Predicate<Set<String>> applies, Action action) {
  sealed interface Action {}

  /** SQL, and what must come of it. */
  sealed interface Command extends Action {
    String sql();
  }

  /** A statement that succeeds, perhaps with a stated number of affected rows. */
  record Succeed(String sql, OptionalLong affectedRows) implements Command {}

  /** A statement that fails with this code and a message that contains the text. */
  record Fail(String sql, int code, String text) implements Command {}

  record Select(String sql, Check check, List<String> expected) implements Command {}

  /** A command that must wait for a lock, while the file goes on. */
  record Block(Command command) implements Action {}

  /** Checks what came of the blocked command of a connection. */
  record Await(String connection) implements Action {}

  record Disconnect(String connection) implements Action {}

  record DefineFile(String name, byte[] content) implements Action {}

  record UseConnection(String name, String user) implements Action {}

  enum Check {
    IN_ORDER,
    ANY_ORDER,
    PATTERNS
  }
}
