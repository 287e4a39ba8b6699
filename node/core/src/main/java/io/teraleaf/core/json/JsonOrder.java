package io.teraleaf.core.json;

import io.teraleaf.core.codec.ByteWriter;
import java.math.BigDecimal;
import java.util.Arrays;

/** How JSON values compare: by {@link Json.Kind} first, and numbers by their value. */
public final class JsonOrder {
  /** Ends a string, a number or a container; less than the first byte of any value. */
  private static final int END = 0;

  private static final int EXPONENT_BIAS = 0x8000;

  private JsonOrder() {}

  /** Bytes whose unsigned order and equality are those of the values. */
  public static byte[] key(Json value) {
    ByteWriter out = new ByteWriter(value.length() + 8);
    writeKey(value, out);
    return out.toByteArray();
  }

  public static boolean equal(Json left, Json right) {
    return left.kind() == right.kind() && Arrays.equals(key(left), key(right));
  }

  @SuppressWarnings("EnumOrdinal")
  public static void writeKey(Json value, ByteWriter out) {
    out.writeByte(value.kind().ordinal() + 1);
    switch (value.kind()) {
      case NULL -> {}
      case BOOLEAN -> out.writeBoolean(value.isTrue());
      case NUMBER -> writeNumber(value.number(), out);
      case STRING -> writeString(value, out);
      case ARRAY, OBJECT -> {
        for (Json.Children children = value.children(); children.next(); ) {
          if (value.isObject()) {
            writeKey(children.key(), out);
          }
          writeKey(children.value(), out);
        }
        out.writeByte(END);
      }
    }
  }

  /** UTF-8 has no byte 0xFF, so each can make room for {@link #END}. */
  private static void writeString(Json string, ByteWriter out) {
    int start = out.size();
    string.writeUnquoted(out);
    for (int at = start; at < out.size(); at++) {
      out.array()[at]++;
    }
    out.writeByte(END);
  }

  /** The sign, the place of the first digit, and the digits; inverted for a negative number. */
  private static void writeNumber(BigDecimal number, ByteWriter out) {
    out.writeByte(number.signum() + 1);
    if (number.signum() == 0) {
      return;
    }
    BigDecimal shortest = number.stripTrailingZeros();
    int inversion = number.signum() < 0 ? -1 : 0;
    int exponent = (shortest.precision() - shortest.scale() + EXPONENT_BIAS) ^ inversion;
    out.writeByte(exponent >> Byte.SIZE);
    out.writeByte(exponent);
    String digits = shortest.unscaledValue().abs().toString();
    for (int at = 0; at < digits.length(); at++) {
      out.writeByte(digits.charAt(at) ^ inversion);
    }
    out.writeByte(END ^ inversion);
  }
}
