package io.teraleaf.execution.function.text;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.stream.Stream;

/** The functions that measure, compare and search strings. */
public final class SearchingFunctions {
  private SearchingFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("length", "octet_length")
        .about("s", "The length in bytes")
        .takes(STRING)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(in.strings(0)::length));
    table
        .define("bit_length")
        .about("s", "The length in bits")
        .takes(STRING)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> (long) Byte.SIZE * in.strings(0).length(row)));
    table
        .define("char_length", "character_length")
        .about("s", "The length in characters")
        .takes(STRING)
        .returns(SqlType.BIGINT)
        .as(SearchingFunctions::characterLength);
    table
        .define("strcmp")
        .about("a, b", "-1, 0 or 1, by collation")
        .takes(STRING, STRING)
        .aligns(Characters::underOneCollation)
        .returns(SqlType.BIGINT)
        .as(SearchingFunctions::compare);
    table
        .define("locate")
        .about(
            "part, s[, position]",
            "Where `part` first occurs, by collation, or 0. Also `POSITION(part IN s)`")
        .takes(STRING, STRING)
        .optional(INTEGER)
        .aligns(Characters::underOneCollation)
        .returns(SqlType.BIGINT)
        .as(SearchingFunctions::locate);
    table
        .define("instr")
        .about("s, part", "As `LOCATE`")
        .takes(ANY, ANY)
        .rewrites(arguments -> table.resolve("locate", arguments.reversed()));
    table
        .define("find_in_set")
        .about("s, list", "The position of `s` in a list with commas, such as a SET, or 0")
        .takes(STRING, STRING)
        .aligns(Characters::underOneCollation)
        .returns(SqlType.BIGINT)
        .as(SearchingFunctions::findInSet);
    table
        .define("field")
        .about("x, a, ...", "The position of the first that equals `x`, or 0")
        .takes(ANY, ANY)
        .andMore()
        .seesNulls()
        .aligns(SearchingFunctions::comparable)
        .returns(SqlType.BIGINT)
        .as(SearchingFunctions::field);
    table
        .define("like")
        .takes(STRING, STRING)
        .optional(STRING)
        .aligns(SearchingFunctions::likeOperands)
        .returns(SqlType.BOOLEAN)
        .as(SearchingFunctions::like);
  }

  private static LongVector characterLength(Arguments in) {
    Characters characters = Characters.of(in.type(0));
    return in.mapToLongs(row -> characters.count(in.strings(0), row));
  }

  private static LongVector compare(Arguments in) {
    Collation collation = in.type(0).collation();
    return in.mapToLongs(
        row -> Integer.signum(in.strings(0).compare(row, in.strings(1), row, collation)));
  }

  private static LongVector locate(Arguments in) {
    Characters characters = Characters.of(in.type(0));
    BytesVector text = in.strings(1);
    return in.mapToLongs(row -> {
      long position = in.longAt(2, row, 1);
      if (position < 1 || (position > 1 && position - 1 > characters.count(text, row))) {
        return 0;
      }
      int found =
          characters.find(
              text.data(),
              characters.skip(text, row, position - 1),
              text.ends()[row],
              in.strings(0),
              row);
      return found == Characters.NOT_FOUND
          ? 0
          : characters.count(text.data(), text.starts()[row], found) + 1;
    });
  }

  private static LongVector findInSet(Arguments in) {
    Collation collation = in.type(0).collation();
    BytesVector wanted = in.strings(0);
    BytesVector sets = in.strings(1);
    return in.mapToLongs(row -> {
      int itemStart = sets.starts()[row];
      int end = sets.ends()[row];
      int position = 1;
      for (int at = itemStart; sets.length(row) > 0 && at <= end; at++) {
        if (at == end || sets.data()[at] == ',') {
          if (collation.compare(
                  sets.data(),
                  itemStart,
                  at,
                  wanted.data(),
                  wanted.starts()[row],
                  wanted.ends()[row])
              == 0) {
            return position;
          }
          itemStart = at + 1;
          position++;
        }
      }
      return 0;
    });
  }

  private static List<Expression> comparable(List<Expression> arguments) {
    SqlType type = Coercions.comparisonType(arguments);
    return arguments.stream().map(argument -> Coercions.widen(argument, type)).toList();
  }

  private static LongVector field(Arguments in) {
    Collation collation = in.type(0).collation();
    return in.mapToLongs(row -> {
      for (int i = 1; i < in.count() && !in.vector(0).isNull(row); i++) {
        if (RowOrder.compare(in.vector(0), row, in.vector(i), row, collation) == 0) {
          return i;
        }
      }
      return 0;
    });
  }

  private static List<Expression> likeOperands(List<Expression> arguments) {
    List<Expression> escape = arguments.subList(2, arguments.size());
    if (!escape.stream().allMatch(Expression::isConstant)) {
      throw badEscape();
    }
    return Stream.concat(
            Characters.underOneCollation(arguments.subList(0, 2)).stream(), escape.stream())
        .toList();
  }

  private static LongVector like(Arguments in) {
    byte[] escape =
        in.count() > 2 && !in.vector(2).isNull(0) ? in.strings(2).bytes(0) : LikePattern.BACKSLASH;
    if (Utf8.characters(escape, 0, escape.length) > 1) {
      throw badEscape();
    }
    LikePattern matcher = new LikePattern(in.type(0).collation(), escape);
    BytesVector text = in.strings(0);
    BytesVector patterns = in.strings(1);
    return in.mapToLongs(row ->
        matcher.matches(
                patterns.data(),
                patterns.starts()[row],
                patterns.ends()[row],
                text.data(),
                text.starts()[row],
                text.ends()[row])
            ? 1
            : 0);
  }

  private static SqlException badEscape() {
    return new SqlException(ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to ESCAPE");
  }
}
