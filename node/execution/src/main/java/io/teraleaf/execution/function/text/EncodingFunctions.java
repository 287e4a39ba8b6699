package io.teraleaf.execution.function.text;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.BITS;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.NUMBER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.function.call.TextBuilder;
import io.teraleaf.execution.function.number.Rounding;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.List;

/** The functions that go between strings, numbers and codes. */
public final class EncodingFunctions {
  private static final HexFormat UPPER_HEX = HexFormat.of().withUpperCase();

  /** The digits of the greatest double, with its commas, sign and 30 places. */
  private static final int MAX_FORMATTED_LENGTH = 443;

  private EncodingFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("ascii")
        .about("s", "The first byte")
        .takes(STRING)
        .returns(SqlType.BIGINT)
        .as(EncodingFunctions::firstByte);
    table
        .define("char")
        .about("code, ... [USING charset]", "The bytes of the numbers; NULLs are skipped")
        .takes(BITS)
        .andMore()
        .seesNulls()
        .returns(arguments -> CommonTypes.string(4L * arguments.size(), Collation.BINARY))
        .as(EncodingFunctions::bytesOfCodes);
    table
        .define("hex")
        .about("x", "A number, or the bytes of a string, in hexadecimal")
        .takes(ANY)
        .aligns(EncodingFunctions::hexOperand)
        .returns(EncodingFunctions::hexType)
        .as(EncodingFunctions::hex);
    table
        .define("unhex")
        .about("s", "The bytes that hexadecimal digits spell")
        .takes(STRING)
        .returns(arguments ->
            CommonTypes.string((arguments.getFirst().type().length() + 1) / 2, Collation.BINARY))
        .as(EncodingFunctions::unhex);

    table
        .define("format")
        .about("x, places", "A number such as `1,234.50`")
        .takes(NUMBER, INTEGER)
        .optional(STRING)
        .aligns(EncodingFunctions::withoutLocale)
        .returns(SqlType.varchar(MAX_FORMATTED_LENGTH))
        .as(EncodingFunctions::format);
  }

  private static LongVector firstByte(Arguments in) {
    BytesVector text = in.strings(0);
    return in.mapToLongs(
        row -> text.length(row) == 0 ? 0 : Byte.toUnsignedInt(text.data()[text.starts()[row]]));
  }

  private static BytesVector bytesOfCodes(Arguments in) {
    return in.mapToStrings((row, out) -> {
      for (int i = 0; i < in.count(); i++) {
        int code = (int) in.bits(i)[row];
        for (int shift = 24; shift >= 0 && !in.vector(i).isNull(row); shift -= Byte.SIZE) {
          if (shift == 0 || code >>> shift != 0) {
            out.append(code >>> shift);
          }
        }
      }
    });
  }

  private static List<Expression> hexOperand(List<Expression> arguments) {
    Expression operand = arguments.getFirst();
    return List.of((operand.type().isNumeric() ? BITS : STRING).convert(operand));
  }

  private static SqlType hexType(List<Expression> arguments) {
    SqlType type = arguments.getFirst().type();
    return CommonTypes.string(
        2 * (type.isString() ? CommonTypes.textLength(type, Collation.BINARY) : Long.BYTES),
        Collation.DEFAULT);
  }

  private static BytesVector hex(Arguments in) {
    if (in.vector(0) instanceof BytesVector text) {
      return in.mapToStrings(
          (row, out) -> appendHex(out, text.data(), text.starts()[row], text.ends()[row]));
    }
    return in.mapToStrings((row, out) -> {
      long bits = in.bits(0)[row];
      for (int shift = (63 - Long.numberOfLeadingZeros(bits | 1)) & -4; shift >= 0; shift -= 4) {
        out.append(UPPER_HEX.toLowHexDigit((int) (bits >>> shift)));
      }
    });
  }

  private static void appendHex(TextBuilder out, byte[] data, int from, int to) {
    for (int at = from; at < to; at++) {
      out.append(UPPER_HEX.toHighHexDigit(data[at]));
      out.append(UPPER_HEX.toLowHexDigit(data[at]));
    }
  }

  private static BytesVector unhex(Arguments in) {
    BytesVector text = in.strings(0);
    return in.mapToStrings((row, out) -> {
      int end = text.ends()[row];
      int pair = 0;
      for (int at = text.starts()[row]; at < end; at++) {
        if (!HexFormat.isHexDigit(text.data()[at])) {
          in.nullAt(row, ErrorCode.WRONG_VALUE_FOR_FUNCTION, in.incorrectString(row));
          return;
        }
        pair = (pair << 4) | HexFormat.fromHexDigit(text.data()[at]);
        if ((end - at) % 2 == 1) {
          out.append(pair);
        }
      }
    });
  }

  private static List<Expression> withoutLocale(List<Expression> arguments) {
    if (arguments.size() > 2
        && Literals.text(arguments.getLast()).filter("en_US"::equalsIgnoreCase).isEmpty()) {
      throw SqlException.notSupported("FORMAT with a locale other than en_US");
    }
    return arguments.subList(0, 2);
  }

  private static BytesVector format(Arguments in) {
    return in.mapToStrings((row, out) -> {
      int places = Math.clamp(in.longAt(1, row), 0, SqlType.MAX_DECIMAL_SCALE);
      BigDecimal exact =
          in.vector(0) instanceof DoubleVector doubles
              ? BigDecimal.valueOf(Rounding.round(doubles.values()[row], places, Math::rint))
              : Decimals.toBigDecimal(in.vector(0), row, in.type(0).scale());
      String plain = exact.setScale(places, RoundingMode.HALF_UP).toPlainString();
      int point = places == 0 ? plain.length() : plain.length() - places - 1;
      for (int i = 0; i < plain.length(); i++) {
        if (i > 0 && i < point && (point - i) % 3 == 0 && plain.charAt(i - 1) != '-') {
          out.append(',');
        }
        out.append(plain.charAt(i));
      }
    });
  }
}
