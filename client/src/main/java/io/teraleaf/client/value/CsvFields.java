package io.teraleaf.client.value;

import java.util.HexFormat;

/** Writes values as fields that an import reads as the same values. */
public final class CsvFields {
  private CsvFields() {}

  /** In quotes if without them it would be cut, trimmed, or taken for anything but text. */
  public static String ofText(String text) {
    return needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  public static String ofBytes(byte[] bytes) {
    return Words.BYTES_PREFIX + HexFormat.of().formatHex(bytes);
  }

  private static boolean needsQuotes(String text) {
    if (Words.isNoNumber(text)
        || isSpace(text.charAt(0))
        || isSpace(text.charAt(text.length() - 1))) {
      return true;
    }
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' '
          || next == '"'
          || next == ','
          || next == ';'
          || next == '|'
          || next >= '\ufffe') {
        return true;
      }
    }
    return Words.isBoolean(text)
        || Words.isBytes(text)
        || Words.isTotal(text)
        || Numeral.isNumber(text);
  }

  private static boolean isSpace(char character) {
    return character == ' ' || character == '\u00a0' || character == '\ufeff';
  }
}
