package io.teraleaf.operator.maintenance;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A stretch of an index's condition, which the node has already parsed and found right. */
record Tokens(String source, List<MatchResult> list) {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          '(?:[^'\\\\]++|\\\\.|'')*+' | "(?:[^"\\\\]++|\\\\.|"")*+" | `(?:[^`]++|``)*+`
          | [\\w$\\P{ASCII}]++ | <=> | <= | >= | <> | != | << | >> | && | \\|\\| | :: | \\S
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  static Tokens of(String condition) {
    return new Tokens(condition, TOKEN.matcher(condition).results().toList());
  }

  int size() {
    return list.size();
  }

  /** In upper case, and empty beyond either end. */
  String at(int place) {
    return place < 0 || place >= size() ? "" : list.get(place).group().toUpperCase(Locale.ROOT);
  }

  /** As {@link #at}, without the quotes of a name. */
  String nameAt(int place) {
    String token = at(place);
    return token.startsWith("`")
        ? token.substring(1, token.length() - 1).replace("``", "`")
        : token;
  }

  Tokens slice(int from, int to) {
    return new Tokens(source, list.subList(from, to));
  }

  /** As it was written. */
  String text() {
    return list.isEmpty() ? "" : source.substring(list.getFirst().start(), list.getLast().end());
  }

  /** The places of these words or signs outside all parentheses and CASEs. */
  List<Integer> find(Set<String> wanted) {
    List<Integer> found = new ArrayList<>();
    Deque<String> closers = new ArrayDeque<>();
    for (int place = 0; place < size(); place++) {
      // A word after a dot is a name, whatever it says.
      String token = at(place - 1).equals(".") ? "" : at(place);
      if (token.equals(closers.peek())) {
        closers.pop();
      } else if (token.equals("(") || token.equals("CASE")) {
        closers.push(token.equals("(") ? ")" : "END");
        continue;
      }
      if (closers.isEmpty() && wanted.contains(token)) {
        found.add(place);
      }
    }
    return found;
  }

  boolean isParenthesized() {
    return at(0).equals("(") && find(Set.of(")")).equals(List.of(size() - 1));
  }
}
