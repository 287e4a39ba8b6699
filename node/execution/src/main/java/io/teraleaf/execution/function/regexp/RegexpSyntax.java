package io.teraleaf.execution.function.regexp;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Turns a pattern as MySQL takes it into one for the JDK.
 *
 * <p>The work of a match is counted by its calls on the text. A pattern could backtrack without end
 * between two of them, among parts that read nothing, so each place of choice gets a {@link
 * #PROBE}.
 */
final class RegexpSyntax {
  static final int MAX_PATTERN_LENGTH = 65_535;

  /** Always matches, and under transparent bounds asks the text for its length. */
  private static final String PROBE = "(?=)";

  private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)([A-Za-z]{1,20}):]");
  private static final Pattern GROUP_OPENING =
      Pattern.compile("\\((\\?([:=!>]|<[=!]|<\\w++>|[a-z-]++[:)]))?");
  private static final Pattern QUANTIFIER = Pattern.compile("([*+?]|\\{\\d++(,\\d*+)?})[?+]?");
  private static final Pattern ESCAPE =
      Pattern.compile("(?s)\\\\(Q.*?(\\\\E|\\z)|[pPNx]\\{[^}]*+}|k<\\w++>|[1-9]\\d*+|c.|.)");

  /** The atoms that may match without reading. */
  private static final Pattern MAY_BE_EMPTY =
      Pattern.compile("[$^]|\\\\([AbBGzZ]|k<\\w++>|[1-9]\\d*+)");

  private final String pattern;
  private final StringBuilder out = new StringBuilder();
  private int at;

  private RegexpSyntax(String pattern) {
    this.pattern = pattern;
  }

  static Pattern compile(String pattern, int flags) {
    if (pattern.isEmpty()) {
      throw new SqlException(
          ErrorCode.REGEXP_ILLEGAL_ARGUMENT, "Illegal argument to a regular expression.");
    }
    if (pattern.length() > MAX_PATTERN_LENGTH) {
      throw new SqlException(
          ErrorCode.REGEXP_TOO_BIG,
          "A regular expression may have " + MAX_PATTERN_LENGTH + " characters");
    }
    try {
      return Pattern.compile(new RegexpSyntax(pattern).translate(), flags);
    } catch (PatternSyntaxException e) {
      throw invalid(e.getDescription());
    }
  }

  private String translate() {
    boolean repeatable = false;
    while (at < pattern.length()) {
      char next = pattern.charAt(at);
      if ("*+?{".indexOf(next) >= 0) {
        String quantifier = take(QUANTIFIER);
        if (quantifier == null || !repeatable) {
          throw invalid("A repetition is malformed or follows nothing");
        }
        out.append(quantifier);
        repeatable = false;
      } else if (next == '(') {
        group();
        repeatable = false;
      } else if (next == '|') {
        out.append(pattern.charAt(at++)).append(PROBE);
        repeatable = false;
      } else {
        repeatable = atom();
      }
    }
    return out.toString();
  }

  private void group() {
    if (pattern.startsWith("(?#", at) && pattern.indexOf(')', at) > 0) {
      at = pattern.indexOf(')', at) + 1;
      return;
    }
    String opening = requireNonNull(take(GROUP_OPENING));
    if (opening.contains("x") && !opening.contains("<")) {
      throw SqlException.notSupported("the flag x in a regular expression");
    }
    out.append(opening).append(PROBE);
  }

  /** Gives whether there was anything to repeat. */
  private boolean atom() {
    String empty = take(MAY_BE_EMPTY);
    if (empty != null) {
      boolean repeated = QUANTIFIER.matcher(pattern).region(at, pattern.length()).lookingAt();
      out.append(repeated ? "(?:" + PROBE + empty + ")" : empty);
      return true;
    }
    int start = out.length();
    int depth = 0;
    do {
      depth += character(depth > 0);
    } while (depth > 0 && at < pattern.length());
    return out.length() > start;
  }

  /** Copies a character, an escape or a named class, and gives the change in open brackets. */
  private int character(boolean inSet) {
    Matcher named = POSIX_CLASS.matcher(pattern).region(at, pattern.length());
    if (named.lookingAt()) {
      at = named.end();
      out.append(namedClass(named.group(2), !named.group(1).isEmpty()));
      return 0;
    }
    String escape = take(ESCAPE);
    if (escape != null) {
      out.append(escape.equals("\\Q\\E") ? "" : escape);
      return 0;
    }
    char next = pattern.charAt(at++);
    out.append(next);
    if (next != '[') {
      return inSet && next == ']' ? -1 : 0;
    }
    if (pattern.startsWith(":<:]", at) || pattern.startsWith(":>:]", at)) {
      throw new SqlException(
          ErrorCode.REGEXP_ILLEGAL_ARGUMENT,
          "Illegal argument to a regular expression. Write \\\\b for the edge of a word");
    }
    // A bracket that comes first in a set is one of its characters.
    for (char first : new char[] {'^', ']'}) {
      if (at < pattern.length() && pattern.charAt(at) == first) {
        out.append(pattern.charAt(at++));
      }
    }
    return 1;
  }

  private static String namedClass(String written, boolean negated) {
    String name = written.toLowerCase(Locale.ROOT);
    if (name.equals("word")) {
      return negated ? "\\W" : "\\w";
    }
    String property =
        switch (name) {
          case "xdigit" -> "XDigit";
          case "ascii" -> "ASCII";
          default -> Character.toUpperCase(name.charAt(0)) + name.substring(1);
        };
    return (negated ? "\\P{" : "\\p{") + property + "}";
  }

  private @Nullable String take(Pattern part) {
    Matcher found = part.matcher(pattern).region(at, pattern.length());
    if (!found.lookingAt()) {
      return null;
    }
    at = found.end();
    return found.group();
  }

  private static SqlException invalid(String reason) {
    ErrorCode code =
        switch (reason) {
          case "Unclosed group", "Unmatched closing ')'" -> ErrorCode.REGEXP_MISMATCHED_PARENTHESIS;
          case "Unclosed character class" -> ErrorCode.REGEXP_UNCLOSED_BRACKET;
          case "Illegal character range" -> ErrorCode.REGEXP_INVALID_RANGE;
          default -> ErrorCode.REGEXP_SYNTAX;
        };
    return new SqlException(code, "Syntax error in regular expression: " + reason);
  }
}
