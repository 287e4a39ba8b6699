package io.teraleaf.storage.rowstore;

import io.teraleaf.core.type.Collation;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The start of a string as words whose signed order never contradicts its collation's. Under the
 * default collation, a weight that an ASCII character has takes one byte, and any other three.
 */
final class TextPrefix {
  private static final char[] ASCII_WEIGHTS = new char[128];

  /** Odd for the weights of ASCII characters, and even for the gaps around them. */
  private static final byte[] CODES = new byte[1 << Character.SIZE];

  static {
    BitSet ofAscii = new BitSet();
    for (int letter = 0; letter < ASCII_WEIGHTS.length; letter++) {
      byte[] key = Collation.UTF8MB4_0900_AI_CI.sortKey(new byte[] {(byte) letter}, 0, 1);
      if (key.length > 0) {
        ASCII_WEIGHTS[letter] = weightAt(key, 0);
        ofAscii.set(ASCII_WEIGHTS[letter]);
      }
    }
    int gap = 2;
    for (int weight = 0; weight < CODES.length; weight++) {
      CODES[weight] = (byte) (ofAscii.get(weight) ? gap + 1 : gap);
      gap += ofAscii.get(weight) ? 2 : 0;
    }
  }

  private TextPrefix() {}

  static void write(
      Collation collation, byte[] text, int from, int to, long[] words, int at, int count) {
    Arrays.fill(words, at, at + count, Long.MIN_VALUE);
    int next = at * Long.BYTES;
    int end = (at + count) * Long.BYTES;
    int read = from;
    for (; read < to && next < end; read++) {
      if (collation.isExact()) {
        put(words, next++, end, text[read]);
      } else if (text[read] < 0) {
        break;
      } else if (ASCII_WEIGHTS[text[read]] != 0) {
        put(words, next++, end, CODES[ASCII_WEIGHTS[text[read]]]);
      }
    }
    if (read < to && next < end) {
      byte[] key = collation.sortKey(text, read, to);
      for (int place = 0; place < key.length && next < end; place += 2) {
        byte code = CODES[weightAt(key, place)];
        put(words, next++, end, code);
        if ((code & 1) == 0) {
          put(words, next++, end, key[place]);
          put(words, next++, end, key[place + 1]);
        }
      }
    }
  }

  private static void put(long[] words, int place, int end, byte value) {
    if (place < end) {
      words[place / Long.BYTES] ^=
          (value & 0xFFL) << (Byte.SIZE * (Long.BYTES - 1 - place % Long.BYTES));
    }
  }

  private static char weightAt(byte[] key, int place) {
    return (char) ((key[place] & 0xFF) << 8 | (key[place + 1] & 0xFF));
  }
}
