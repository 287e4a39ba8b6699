package io.teraleaf.execution.function.text;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.function.call.TextBuilder;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Collations;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The functions that make new strings out of strings. */
public final class BuildingFunctions {
  private BuildingFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("concat")
        .about("a, ...", "The strings joined")
        .takes(STRING)
        .andMore()
        .aligns(Characters::joinable)
        .returns(arguments -> joinedType(arguments, 1))
        .as(BuildingFunctions::concat);
    table
        .define("concat_ws")
        .about("separator, a, ...", "The strings joined by a separator; NULLs are skipped")
        .takes(STRING, STRING)
        .andMore()
        .seesNulls()
        .aligns(Characters::joinable)
        .returns(arguments -> joinedType(arguments, arguments.size() - 2))
        .as(BuildingFunctions::concatSeparated);
    table
        .define("elt")
        .about("n, a, ...", "The `n`th of the strings")
        .takes(INTEGER, STRING)
        .andMore()
        .seesNulls()
        .aligns(Characters::joinable)
        .returns(arguments -> Coercions.commonType(arguments.subList(1, arguments.size())))
        .as(BuildingFunctions::element);
    table
        .define("upper", "ucase")
        .about("s", "In capitals")
        .takes(STRING)
        .returns(Characters::asLongAsFirst)
        .as(in -> changeCase(in, Character::toUpperCase));
    table
        .define("lower", "lcase")
        .about("s", "In small letters")
        .takes(STRING)
        .returns(Characters::asLongAsFirst)
        .as(in -> changeCase(in, Character::toLowerCase));
    table
        .define("reverse")
        .about("s", "The characters from last to first")
        .takes(STRING)
        .returns(Characters::asLongAsFirst)
        .as(BuildingFunctions::reverse);
    table
        .define("replace")
        .about("s, old, new", "`new` in the place of each `old`, which is matched by its bytes")
        .takes(STRING, STRING, STRING)
        .aligns(Characters::likeTheFirst)
        .returns(BuildingFunctions::replacedType)
        .as(BuildingFunctions::replace);
    table
        .define("repeat")
        .about("s, n", "`s`, `n` times")
        .takes(STRING, INTEGER)
        .returns(arguments -> countedType(arguments, arguments.getFirst().type().length()))
        .as(BuildingFunctions::repeat);
    table
        .define("space")
        .about("n", "`n` spaces")
        .takes(ANY)
        .rewrites(arguments -> table.call("repeat", Literals.of(" "), arguments.getFirst()));
    table
        .define("lpad")
        .about("s, length, pad", "`s` filled on the left, or cut, to a length")
        .takes(STRING, INTEGER, STRING)
        .aligns(Characters::likeTheFirst)
        .returns(arguments -> countedType(arguments, 1))
        .as(in -> pad(in, true));
    table
        .define("rpad")
        .about("s, length, pad", "`s` filled on the right, or cut, to a length")
        .takes(STRING, INTEGER, STRING)
        .aligns(Characters::likeTheFirst)
        .returns(arguments -> countedType(arguments, 1))
        .as(in -> pad(in, false));
  }

  private static SqlType joinedType(List<Expression> arguments, int timesTheFirst) {
    Collation collation = Collations.common(arguments);
    long rest =
        arguments.stream()
            .skip(1)
            .mapToLong(argument -> CommonTypes.textLength(argument.type(), collation))
            .sum();
    return CommonTypes.string(
        CommonTypes.textLength(arguments.getFirst().type(), collation) * timesTheFirst + rest,
        collation);
  }

  private static SqlType replacedType(List<Expression> arguments) {
    SqlType type = arguments.getFirst().type();
    long growth =
        Math.clamp(
            CommonTypes.textLength(arguments.getLast().type(), type.collation()),
            1,
            TextBuilder.MAX_STRING_BYTES);
    return CommonTypes.string(type.length() * growth, type.collation());
  }

  /** For a result as long as a unit times the second argument. */
  private static SqlType countedType(List<Expression> arguments, long unit) {
    long count =
        Math.clamp(
            Literals.integer(arguments.get(1)).orElse(Long.MAX_VALUE),
            0,
            TextBuilder.MAX_STRING_BYTES);
    return CommonTypes.string(unit * count, arguments.getFirst().type().collation());
  }

  private static BytesVector concat(Arguments in) {
    return in.mapToStrings((row, out) -> {
      for (int i = 0; i < in.count(); i++) {
        out.append(in.strings(i), row);
      }
    });
  }

  private static BytesVector concatSeparated(Arguments in) {
    return in.mapToStrings((row, out) -> {
      if (in.vector(0).isNull(row)) {
        in.nullAt(row);
        return;
      }
      boolean first = true;
      for (int i = 1; i < in.count(); i++) {
        if (!in.vector(i).isNull(row)) {
          if (!first) {
            out.append(in.strings(0), row);
          }
          out.append(in.strings(i), row);
          first = false;
        }
      }
    });
  }

  private static BytesVector element(Arguments in) {
    return in.mapToStrings((row, out) -> {
      long index = in.vector(0).isNull(row) ? 0 : in.longAt(0, row);
      if (index < 1 || index >= in.count() || in.vector((int) index).isNull(row)) {
        in.nullAt(row);
      } else {
        out.append(in.strings((int) index), row);
      }
    });
  }

  private static BytesVector changeCase(Arguments in, IntUnaryOperator change) {
    BytesVector text = in.strings(0);
    Characters characters = Characters.of(in.type(0));
    if (characters.isBinary()) {
      return text;
    }
    byte[] data = text.data();
    return in.mapToStrings((row, out) -> {
      int at = text.starts()[row];
      while (at < text.ends()[row]) {
        int end = characters.next(data, at, text.ends()[row]);
        int codePoint = end - at == 1 ? data[at] & 0x7F : data[at] & (0x7F >> (end - at));
        while (++at < end) {
          codePoint = (codePoint << 6) | (data[at] & 0x3F);
        }
        out.appendCodePoint(change.applyAsInt(codePoint));
      }
    });
  }

  private static BytesVector reverse(Arguments in) {
    BytesVector text = in.strings(0);
    boolean binary = Characters.of(in.type(0)).isBinary();
    return in.mapToStrings((row, out) -> {
      int end = text.ends()[row];
      for (int at = end - 1; at >= text.starts()[row]; at--) {
        if (binary || !Utf8.isContinuation(text.data()[at])) {
          out.append(text.data(), at, end);
          end = at;
        }
      }
    });
  }

  private static BytesVector replace(Arguments in) {
    BytesVector text = in.strings(0);
    BytesVector needles = in.strings(1);
    return in.mapToStrings((row, out) -> {
      int at = text.starts()[row];
      int end = text.ends()[row];
      while (needles.length(row) > 0 && !out.isTooLong()) {
        int found = Characters.findBytes(text.data(), at, end, needles, row);
        if (found == Characters.NOT_FOUND) {
          break;
        }
        out.append(text.data(), at, found);
        out.append(in.strings(2), row);
        at = found + needles.length(row);
      }
      out.append(text.data(), at, end);
    });
  }

  private static BytesVector repeat(Arguments in) {
    BytesVector text = in.strings(0);
    return in.mapToStrings((row, out) ->
        out.appendRepeated(text.data(), text.starts()[row], text.ends()[row], in.longAt(1, row)));
  }

  private static BytesVector pad(Arguments in, boolean onTheLeft) {
    Characters characters = Characters.of(in.type(0));
    BytesVector text = in.strings(0);
    BytesVector padding = in.strings(2);
    return in.mapToStrings((row, out) -> {
      long length = in.longAt(1, row);
      if (length < 0) {
        in.nullAt(row);
        return;
      }
      long missing = length - characters.count(text, row);
      int unit = characters.count(padding, row);
      if (missing <= 0 || unit == 0) {
        out.append(text.data(), text.starts()[row], characters.skip(text, row, length));
        return;
      }
      if (!onTheLeft) {
        out.append(text, row);
      }
      out.appendRepeated(
          padding.data(), padding.starts()[row], padding.ends()[row], missing / unit);
      out.append(
          padding.data(), padding.starts()[row], characters.skip(padding, row, missing % unit));
      if (onTheLeft) {
        out.append(text, row);
      }
    });
  }
}
