package io.teraleaf.execution.function.regexp;

import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.TextBuilder;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Collations;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.regex.Matcher;

/** REGEXP and the functions that begin with it. */
public final class RegexpFunctions {
  private RegexpFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("regexp_like")
        .about(
            "s, pattern[, options]",
            "Whether the pattern matches anywhere in `s`. Also `s REGEXP pattern` and `s RLIKE pattern`")
        .takes(STRING, STRING)
        .optional(STRING)
        .aligns(RegexpFunctions::operands)
        .returns(SqlType.BOOLEAN)
        .as(RegexpFunctions::like);
    table
        .define("regexp_instr")
        .about(
            "s, pattern[, position[, occurrence[, end[, options]]]]",
            "Where a match begins, or if `end` is 1 the position after it; 0 if there is none")
        .takes(STRING, STRING)
        .optional(INTEGER, INTEGER, INTEGER, STRING)
        .aligns(RegexpFunctions::operands)
        .returns(SqlType.BIGINT)
        .as(RegexpFunctions::position);
    table
        .define("regexp_substr")
        .about(
            "s, pattern[, position[, occurrence[, options]]]",
            "The text of a match; NULL if there is none")
        .takes(STRING, STRING)
        .optional(INTEGER, INTEGER, STRING)
        .aligns(RegexpFunctions::operands)
        .returns(arguments ->
            CommonTypes.string(
                arguments.getFirst().type().length(), arguments.getFirst().type().collation()))
        .as(RegexpFunctions::substring);
    table
        .define("regexp_replace")
        .about(
            "s, pattern, new[, position[, occurrence[, options]]]",
            "Replaces every match, or one. In `new`, `$1` is the text of a group")
        .takes(STRING, STRING, STRING)
        .optional(INTEGER, INTEGER, STRING)
        .aligns(RegexpFunctions::operands)
        .returns(arguments ->
            CommonTypes.string(SqlType.LONG_TEXT_BYTES, arguments.getFirst().type().collation()))
        .as(RegexpFunctions::replace);
  }

  /** The text and the pattern decide the collation. */
  private static List<Expression> operands(List<Expression> arguments) {
    SqlType type = CommonTypes.string(0, Collations.common(arguments.subList(0, 2)));
    return arguments.stream()
        .map(argument -> argument.type().isString() ? Coercions.widen(argument, type) : argument)
        .toList();
  }

  private static LongVector like(Arguments in) {
    Matching matching = new Matching(in, 2);
    return in.mapToLongs(row -> matching.advance(matching.start(row, 1), 1) ? 1 : 0);
  }

  private static LongVector position(Arguments in) {
    Matching matching = new Matching(in, 5);
    return in.mapToLongs(row -> {
      long end = in.longAt(4, row, 0);
      if (end != 0 && end != 1) {
        throw new SqlException(
            ErrorCode.BAD_ARGUMENTS,
            "Incorrect arguments to regexp_instr: return_option must be 1 or 0");
      }
      Matcher match = matching.start(row, in.longAt(2, row, 1));
      return matching.advance(match, in.longAt(3, row, 1))
          ? matching.text().codePointCount(0, end == 1 ? match.end() : match.start()) + 1
          : 0;
    });
  }

  private static BytesVector substring(Arguments in) {
    Matching matching = new Matching(in, 4);
    return in.mapToStrings((row, out) -> {
      Matcher match = matching.start(row, in.longAt(2, row, 1));
      if (matching.advance(match, in.longAt(3, row, 1))) {
        matching.append(out, matching.text(), match.start(), match.end());
      } else {
        in.nullAt(row);
      }
    });
  }

  private static BytesVector replace(Arguments in) {
    Matching matching = new Matching(in, 5);
    return in.mapToStrings((row, out) -> {
      Matcher match = matching.start(row, in.longAt(3, row, 1));
      String text = matching.text();
      String replacement = matching.decode(2, row);
      long occurrence = in.longAt(4, row, 0);
      int copied = 0;
      boolean found = !text.isEmpty() && matching.advance(match, occurrence);
      while (found && !out.isTooLong()) {
        matching.append(out, text, copied, match.start());
        expand(replacement, match, matching, out);
        copied = match.end();
        found = occurrence == 0 && matching.advance(match, 1);
      }
      matching.append(out, text, copied, text.length());
    });
  }

  /** A backslash takes the next character as it is. */
  private static void expand(
      String replacement, Matcher match, Matching matching, TextBuilder out) {
    int copied = 0;
    int at = 0;
    while (at < replacement.length()) {
      char next = replacement.charAt(at++);
      if (next == '\\' || next == '$') {
        matching.append(out, replacement, copied, at - 1);
        copied = next == '$' ? appendGroup(replacement, at, match, matching, out) : at;
        at = next == '$' ? copied : at + 1;
      }
    }
    matching.append(out, replacement, copied, replacement.length());
  }

  /** Reads a group's number or its name in braces, and gives where that ends. */
  private static int appendGroup(
      String replacement, int from, Matcher match, Matching matching, TextBuilder out) {
    int at = from;
    int group = -1;
    int close = replacement.startsWith("{", at) ? replacement.indexOf('}', at) : -1;
    if (close > 0) {
      group = match.namedGroups().getOrDefault(replacement.substring(at + 1, close), -1);
      at = close + 1;
    }
    for (;
        close < 0 && at < replacement.length() && Character.isDigit(replacement.charAt(at));
        at++) {
      int longer = Math.max(group, 0) * 10 + Character.digit(replacement.charAt(at), 10);
      if (longer > match.groupCount() && group >= 0) {
        break;
      }
      group = longer;
    }
    if (group < 0) {
      throw new SqlException(
          ErrorCode.REGEXP_INVALID_GROUP, "A capture group has an invalid name.");
    }
    if (group > match.groupCount()) {
      throw new SqlException(
          ErrorCode.REGEXP_INDEX_OUT_OF_BOUNDS,
          "Index out of bounds in regular expression search.");
    }
    if (match.start(group) >= 0) {
      matching.append(out, matching.text(), match.start(group), match.end(group));
    }
    return at;
  }
}
