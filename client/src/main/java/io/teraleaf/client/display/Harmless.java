package io.teraleaf.client.display;

import java.util.function.IntFunction;
import org.jline.utils.WCWidth;

/** Spells out the characters that a terminal would obey, or that would reorder a line. */
public final class Harmless {
  private Harmless() {}

  /** On one line. */
  public static String line(String text) {
    return replace(text, Harmless::spelling);
  }

  /** With its line feeds. */
  public static String lines(String text) {
    return replace(text, next -> next == '\n' ? "\n" : spelling(next));
  }

  /** JSON without line breaks, in which such characters can only be inside strings. */
  static String json(String text) {
    return replace(text, next -> "\\u%04x".formatted(next));
  }

  /** The columns of a terminal that a harmless line takes. */
  static int width(String line) {
    int width = 0;
    for (int i = 0; i < line.length(); ) {
      int next = line.codePointAt(i);
      width += next < 0x7F ? 1 : Math.max(0, WCWidth.wcwidth(next));
      i += Character.charCount(next);
    }
    return width;
  }

  private static String replace(String text, IntFunction<String> spelling) {
    StringBuilder result = null;
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      if (isHarmful(text.charAt(i))) {
        result = result == null ? new StringBuilder() : result;
        result.append(text, copied, i).append(spelling.apply(text.charAt(i)));
        copied = i + 1;
      }
    }
    return result == null ? text : result.append(text, copied, text.length()).toString();
  }

  private static boolean isHarmful(char next) {
    return Character.isISOControl(next)
        || (next >= 0x2028 && next <= 0x202E)
        || (next >= 0x2066 && next <= 0x2069);
  }

  private static String spelling(int next) {
    return switch (next) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> next < 0x80 ? "\\x%02x".formatted(next) : "\\u%04x".formatted(next);
    };
  }
}
