package io.teraleaf.core.access;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A pattern as LIKE reads it, with {@code %}, {@code _} and a backslash to escape them. */
final class Wildcards {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] parts;

  private Wildcards(int[] parts) {
    this.parts = parts;
  }

  static Wildcards of(String pattern) {
    int[] written = pattern.codePoints().toArray();
    IntStream.Builder parts = IntStream.builder();
    for (int index = 0; index < written.length; index++) {
      parts.add(
          switch (written[index]) {
            case '%' -> ANY_RUN;
            case '_' -> ANY_ONE;
            case '\\' -> index + 1 < written.length ? written[++index] : '\\';
            default -> written[index];
          });
    }
    return new Wildcards(parts.build().toArray());
  }

  /** The pattern that only this text matches. */
  static Wildcards literal(String text) {
    return new Wildcards(text.codePoints().toArray());
  }

  /** How many characters come before the first wildcard. */
  int fixedLength() {
    return (int) Arrays.stream(parts).takeWhile(part -> part >= 0).count();
  }

  /** True only if this matches all that the other does. */
  boolean covers(Wildcards other) {
    int own = 0;
    int lastRun = -1;
    int runEnd = 0;
    for (int next = 0; next < other.parts.length; ) {
      if (own < parts.length && parts[own] == ANY_RUN) {
        lastRun = own++;
        runEnd = next;
      } else if (own < parts.length && coversOne(parts[own], other.parts[next])) {
        own++;
        next++;
      } else if (lastRun >= 0) {
        own = lastRun + 1;
        next = ++runEnd;
      } else {
        return false;
      }
    }
    return Arrays.stream(parts, own, parts.length).allMatch(part -> part == ANY_RUN);
  }

  private static boolean coversOne(int own, int other) {
    return own == other || (own == ANY_ONE && other != ANY_RUN);
  }
}
