package io.teraleaf.storage.rowstore;

import io.teraleaf.core.type.Collation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The start of a string as words whose signed order never contradicts its collation's. Unless that
 * is exact, a weight that an ASCII character has takes one byte, and any other three.
 */
final class TextPrefix {
  private static final TextPrefix OF_DEFAULT = new TextPrefix(Collation.DEFAULT);
  private static final Map<Collation, TextPrefix> BY_ORDER = new ConcurrentHashMap<>();

  /** For each weight: odd for those of ASCII characters, and even for the gaps around them. */
  private final byte[] codes = new byte[1 << Character.SIZE];

  /** Zero for a character without a weight. */
  private final byte[] asciiCodes = new byte[128];

  private TextPrefix(Collation collation) {
    byte[][] keys = new byte[asciiCodes.length][];
    BitSet ofAscii = new BitSet();
    for (int letter = 0; letter < keys.length; letter++) {
      keys[letter] = collation.sortKey(new byte[] {(byte) letter}, 0, 1);
      if (keys[letter].length > 0) {
        ofAscii.set(weightAt(keys[letter], 0));
      }
    }
    int gap = 2;
    for (int weight = 0; weight < codes.length; weight++) {
      codes[weight] = (byte) (ofAscii.get(weight) ? gap + 1 : gap);
      gap += ofAscii.get(weight) ? 2 : 0;
    }
    for (int letter = 0; letter < keys.length; letter++) {
      asciiCodes[letter] = keys[letter].length == 0 ? 0 : codes[weightAt(keys[letter], 0)];
    }
  }

  static void write(
      Collation collation, byte[] text, int from, int to, long[] words, int at, int count) {
    TextPrefix prefix =
        collation == Collation.DEFAULT || collation.isExact()
            ? OF_DEFAULT
            : BY_ORDER.computeIfAbsent(collation.order(), TextPrefix::new);
    prefix.fill(collation, text, from, to, words, at, count);
  }

  private void fill(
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
      } else if (asciiCodes[text[read]] != 0) {
        put(words, next++, end, asciiCodes[text[read]]);
      }
    }
    if (read < to && next < end) {
      byte[] key = collation.sortKey(text, read, to);
      for (int place = 0; place < key.length && next < end; place += 2) {
        byte code = codes[weightAt(key, place)];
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
