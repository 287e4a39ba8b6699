package io.teraleaf.server.sqlfile;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** One record of a SQL file. */
record Step(int line, Predicate<Set<String>> applies, Action action) {
  sealed interface Action {}

  /** A statement that succeeds, perhaps with a stated number of affected rows. */
  record Succeed(String sql, OptionalLong affectedRows) implements Action {}

  /** A statement that fails with this code and a message that contains the text. */
  record Fail(String sql, int code, String text) implements Action {}

  record Select(String sql, Check check, List<String> expected) implements Action {}

  record DefineFile(String name, byte[] content) implements Action {}

  record UseConnection(String name) implements Action {}

  enum Check {
    IN_ORDER,
    ANY_ORDER,
    PATTERNS
  }
}
