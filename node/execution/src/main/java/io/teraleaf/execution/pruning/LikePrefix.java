package io.teraleaf.execution.pruning;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** The range of strings that begin as a LIKE pattern does. */
final class LikePrefix {
  /** A longer prefix would narrow nothing further that is worth the work. */
  private static final int MAX_BYTES = 256;

  /** The code points after a character's among which the next in the collation is looked for. */
  private static final int NEIGHBOURS = 4;

  /** No character has a larger first weight. */
  private static final int HEAVIEST = 0xFFFD;

  private LikePrefix() {}

  static ColumnTest test(ColumnRef column, byte[] pattern, byte[] escape) {
    if (escape.length > 1 || (escape.length == 1 && escape[0] < 0)) {
      return ColumnTest.OPAQUE;
    }
    ByteArrayOutputStream literal = new ByteArrayOutputStream();
    int at = 0;
    for (; at < pattern.length && pattern[at] != '%' && pattern[at] != '_'; at++) {
      if (escape.length == 1 && pattern[at] == escape[0] && at + 1 < pattern.length) {
        at++;
      }
      literal.write(pattern[at]);
    }
    byte[] prefix = literal.toByteArray();
    Collation collation = column.type().collation();
    String text = new String(prefix, UTF_8);
    boolean malformed = !collation.isExact() && !Arrays.equals(text.getBytes(UTF_8), prefix);
    if (prefix.length == 0 || prefix.length > MAX_BYTES || malformed) {
      return ColumnTest.OPAQUE;
    }
    Value low = Value.of(prefix);
    boolean whole = at == pattern.length;
    Value high = whole ? low : collation.isExact() ? after(prefix) : after(text, collation);
    return new ColumnTest.Implying(Comparisons.range(column, low, true, high, whole));
  }

  /** Bytes above all that begin with these; NULL if there are none. */
  private static Value after(byte[] prefix) {
    for (int length = prefix.length; length > 0; length--) {
      if (prefix[length - 1] != (byte) 0xFF) {
        byte[] next = Arrays.copyOf(prefix, length);
        next[length - 1]++;
        return Value.of(next);
      }
    }
    return Value.NULL;
  }

  /** Text above all whose weights begin with this text's; NULL if none is found. */
  private static Value after(String prefix, Collation collation) {
    for (int end = prefix.length(); end > 0; ) {
      int last = prefix.codePointBefore(end);
      end -= Character.charCount(last);
      byte[] weights = weights(last, collation);
      byte[] nearest = null;
      int next = HEAVIEST;
      for (int step = 1; step <= NEIGHBOURS + 1; step++) {
        int candidate = step > NEIGHBOURS ? HEAVIEST : last + step;
        if (!Character.isValidCodePoint(candidate)
            || Character.getType(candidate) == Character.SURROGATE) {
          continue;
        }
        byte[] other = weights(candidate, collation);
        boolean above =
            Arrays.compareUnsigned(other, weights) > 0
                && Arrays.mismatch(other, weights) < weights.length;
        if (above && (nearest == null || Arrays.compareUnsigned(other, nearest) < 0)) {
          nearest = other;
          next = candidate;
        }
      }
      if (nearest != null) {
        return Value.of(prefix.substring(0, end) + Character.toString(next));
      }
    }
    return Value.NULL;
  }

  private static byte[] weights(int codePoint, Collation collation) {
    byte[] bytes = Character.toString(codePoint).getBytes(UTF_8);
    return collation.sortKey(bytes, 0, bytes.length);
  }
}
