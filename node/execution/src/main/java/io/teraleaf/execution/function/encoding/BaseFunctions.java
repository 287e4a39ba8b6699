package io.teraleaf.execution.function.encoding;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers and bytes in other bases. */
public final class BaseFunctions {
  private static final int BASE64_LINE_LENGTH = 76;
  private static final Base64.Encoder BASE64 =
      Base64.getMimeEncoder(BASE64_LINE_LENGTH, new byte[] {'\n'});

  private BaseFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("conv")
        .about(
            "n, from, to",
            "The digits of a 64-bit number in another base, from 2 to 36; a negative base means signed")
        .takes(ANY, INTEGER, INTEGER)
        .aligns(BaseFunctions::digits)
        .returns(SqlType.varchar(Long.SIZE + 1))
        .as(BaseFunctions::convert);
    table
        .define("bin")
        .about("n", "The number in base 2")
        .takes(ANY)
        .rewrites(
            arguments -> table.call("conv", arguments.getFirst(), Literals.of(10), Literals.of(2)));
    table
        .define("oct")
        .about("n", "The number in base 8")
        .takes(ANY)
        .rewrites(
            arguments -> table.call("conv", arguments.getFirst(), Literals.of(10), Literals.of(8)));
    table
        .define("ord")
        .about("s", "The bytes of the first character as one number")
        .takes(STRING)
        .returns(SqlType.BIGINT)
        .as(BaseFunctions::firstCharacter);
    table
        .define("to_base64")
        .about("s", "Base 64, in lines of 76 characters")
        .takes(STRING)
        .returns(arguments ->
            CommonTypes.string(
                2 * CommonTypes.textLength(arguments.getFirst().type(), Collation.BINARY) + 2,
                Collation.DEFAULT))
        .as(in -> in.mapToBytes(row -> BASE64.encode(in.strings(0).bytes(row))));
    table
        .define("from_base64")
        .about("s", "The bytes that base 64 spells; NULL if it is malformed")
        .takes(STRING)
        .returns(
            arguments -> CommonTypes.string(arguments.getFirst().type().length(), Collation.BINARY))
        .as(in -> in.mapToBytes(row -> decode(in.strings(0).text(row))));
  }

  /** The text of a BIT would be its bytes. */
  private static List<Expression> digits(List<Expression> arguments) {
    Expression number = arguments.getFirst();
    return number.type().kind() == TypeKind.BIT
        ? List.of(
            Coercions.text(Coercions.cast(number, SqlType.BIGINT_UNSIGNED)),
            Literals.of(10),
            arguments.getLast())
        : List.of(Coercions.text(number), arguments.get(1), arguments.getLast());
  }

  private static BytesVector convert(Arguments in) {
    BytesVector text = in.strings(0);
    return in.mapToStrings((row, out) -> {
      long from = in.longAt(1, row);
      long to = in.longAt(2, row);
      if (text.length(row) == 0 || !isBase(from) || !isBase(to)) {
        in.nullAt(row);
        return;
      }
      long bits = read(text.text(row).stripLeading(), (int) Math.abs(from), from < 0);
      String digits =
          to < 0 ? Long.toString(bits, (int) -to) : Long.toUnsignedString(bits, (int) to);
      out.appendAscii(digits.toUpperCase(Locale.ROOT));
    });
  }

  private static boolean isBase(long base) {
    return Math.abs(base) >= Character.MIN_RADIX && Math.abs(base) <= Character.MAX_RADIX;
  }

  /** The number at the start of the text. One beyond 64 bits stops at the end of the range. */
  private static long read(String text, int base, boolean signed) {
    boolean negative = text.startsWith("-");
    long greatest = signed ? Long.MAX_VALUE + (negative ? 1 : 0) : -1;
    long magnitude = 0;
    for (int at = negative || text.startsWith("+") ? 1 : 0; at < text.length(); at++) {
      int digit = text.charAt(at) < 0x80 ? Character.digit(text.charAt(at), base) : -1;
      if (digit < 0) {
        break;
      }
      if (Long.compareUnsigned(magnitude, Long.divideUnsigned(greatest - digit, base)) > 0) {
        return greatest;
      }
      magnitude = magnitude * base + digit;
    }
    return negative ? -magnitude : magnitude;
  }

  private static LongVector firstCharacter(Arguments in) {
    BytesVector text = in.strings(0);
    return in.mapToLongs(row -> {
      int from = text.starts()[row];
      int to =
          in.type(0).hasBinaryText()
              ? Math.min(from + 1, text.ends()[row])
              : Utf8.skip(text.data(), from, text.ends()[row], 1);
      long code = 0;
      for (int at = from; at < to; at++) {
        code = code << Byte.SIZE | Byte.toUnsignedInt(text.data()[at]);
      }
      return code;
    });
  }

  private static byte @Nullable [] decode(String text) {
    String digits = text.replaceAll("\\s+", "");
    try {
      return digits.length() % 4 == 0 ? Base64.getDecoder().decode(digits) : null;
    } catch (IllegalArgumentException _) {
      return null;
    }
  }
}
