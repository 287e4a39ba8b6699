package io.teraleaf.execution.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.type.Collation;
import java.util.Arrays;

/**
 * Matches a LIKE pattern, character by character under a collation. After a mismatch only the last
 * {@code %} takes more text, so the time is at most the product of the two lengths.
 */
public final class LikePattern {
  static final byte[] BACKSLASH = {'\\'};

  private static final int NONE = -1;

  private final Characters characters;
  private final byte[] escape;

  /** {@code escape} is one character, or empty for none. */
  public LikePattern(Collation collation, byte[] escape) {
    this.characters = new Characters(collation);
    this.escape = escape;
  }

  public static boolean matches(String pattern, String text, Collation collation) {
    byte[] patternBytes = pattern.getBytes(UTF_8);
    byte[] textBytes = text.getBytes(UTF_8);
    return new LikePattern(collation, BACKSLASH)
        .matches(patternBytes, 0, patternBytes.length, textBytes, 0, textBytes.length);
  }

  public boolean matches(
      byte[] pattern, int patternFrom, int patternTo, byte[] text, int from, int to) {
    int patternAt = patternFrom;
    int at = from;
    int retryPatternAt = NONE;
    int retryAt = from;
    while (patternAt < patternTo || at < to) {
      if (patternAt < patternTo && pattern[patternAt] == '%') {
        retryPatternAt = ++patternAt;
        if (patternAt == patternTo) {
          return true;
        }
        retryAt = firstCandidate(pattern[patternAt], text, at, to);
        at = retryAt;
        continue;
      }
      if (at == to) {
        return false;
      }
      if (patternAt < patternTo) {
        int literal = afterEscape(pattern, patternAt, patternTo);
        int literalEnd = characters.next(pattern, literal, patternTo);
        int end = characters.next(text, at, to);
        if ((literal == patternAt && pattern[literal] == '_')
            || characters.same(pattern, literal, literalEnd, text, at, end)) {
          patternAt = literalEnd;
          at = end;
          continue;
        }
      }
      if (retryPatternAt == NONE) {
        return false;
      }
      patternAt = retryPatternAt;
      retryAt = firstCandidate(pattern[patternAt], text, characters.next(text, retryAt, to), to);
      at = retryAt;
    }
    return true;
  }

  /** An escape at the very end stands for itself. */
  private int afterEscape(byte[] pattern, int at, int to) {
    int end = at + escape.length;
    boolean escapes =
        end > at
            && end < to
            && pattern[at] == escape[0]
            && Arrays.equals(pattern, at, end, escape, 0, escape.length);
    return escapes ? end : at;
  }

  /** Runs over the ASCII text that cannot match the character after a {@code %}. */
  private int firstCandidate(byte wanted, byte[] text, int from, int to) {
    if (wanted < 0
        || !characters.collation().matchesAsciiPlainly()
        || wanted == '%'
        || wanted == '_'
        || (escape.length > 0 && wanted == escape[0])) {
      return from;
    }
    int at = from;
    while (at < to && text[at] >= 0 && (text[at] | 0x20) != (wanted | 0x20)) {
      at++;
    }
    return at;
  }
}
