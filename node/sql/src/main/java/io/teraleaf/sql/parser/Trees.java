package io.teraleaf.sql.parser;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.tree.ParseTree;

/** Searches parse trees, which may be deeper than the stack. */
final class Trees {
  private Trees() {}

  /** The nodes of a class within a part, itself included, in the order of the text. */
  static <T extends ParseTree> List<T> all(ParseTree part, Class<T> kind) {
    List<T> found = new ArrayList<>();
    Deque<ParseTree> pending = new ArrayDeque<>(List.of(part));
    while (!pending.isEmpty()) {
      ParseTree next = pending.pop();
      if (kind.isInstance(next)) {
        found.add(kind.cast(next));
      }
      for (int child = next.getChildCount() - 1; child >= 0; child--) {
        pending.push(next.getChild(child));
      }
    }
    return found;
  }
}
