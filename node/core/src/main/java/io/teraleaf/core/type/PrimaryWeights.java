package io.teraleaf.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/**
 * The Unicode Collation Algorithm's primary weights, version 9.0, as MySQL applies them: a code
 * point has zero or more 16-bit weights, and there are no contractions.
 *
 * <p>Each line of the table is a code point and its weights, or a range of ideographs and the base
 * from which their two weights are computed, all in hexadecimal.
 */
final class PrimaryWeights {
  private static final String TABLE = "primary-weights.txt.gz";
  private static final int UNASSIGNED_BASE = 0xFBC0;
  private static final int REPLACEMENT_CHARACTER = 0xFFFD;
  private static final int END = -1;
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long SPACES = ' ' * ONES;
  private static final long HIGH_BITS = ONES << 7;

  private record Ideographs(int first, int last, int base) {}

  private static final List<Ideographs> IDEOGRAPHS = new ArrayList<>();
  private static final Int2ObjectOpenHashMap<char[]> LISTED = new Int2ObjectOpenHashMap<>();

  /** Each ASCII character has one weight, or none, which is 0 here. */
  private static final char[] ASCII = new char[128];

  static {
    readTable(TABLE, PrimaryWeights::load);
  }

  private PrimaryWeights() {}

  static void readTable(String name, Consumer<String> eachLine) {
    try (InputStream table = requireNonNull(PrimaryWeights.class.getResourceAsStream(name));
        var lines = new BufferedReader(new InputStreamReader(new GZIPInputStream(table), UTF_8))) {
      lines.lines().forEach(eachLine);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static char[] weightsIn(String line) {
    int space = line.indexOf(' ');
    char[] weights = new char[(line.length() - space - 1) / 4];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = (char) HexFormat.fromHexDigits(line, space + 1 + i * 4, space + 5 + i * 4);
    }
    return weights;
  }

  private static void load(String line) {
    int space = line.indexOf(' ');
    int dash = line.indexOf('-');
    char[] weights = weightsIn(line);
    int codePoint = HexFormat.fromHexDigits(line, 0, dash < 0 ? space : dash);
    if (dash >= 0) {
      IDEOGRAPHS.add(
          new Ideographs(codePoint, HexFormat.fromHexDigits(line, dash + 1, space), weights[0]));
      return;
    }
    LISTED.put(codePoint, weights);
    if (codePoint < ASCII.length && weights.length > 0) {
      ASCII[codePoint] = weights[0];
    }
  }

  static int compare(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    int leftAt = leftFrom;
    int rightAt = rightFrom;
    for (; leftAt < leftTo && rightAt < rightTo; leftAt++, rightAt++) {
      byte a = left[leftAt];
      byte b = right[rightAt];
      if ((a | b) < 0) {
        break;
      }
      if (ASCII[a] != ASCII[b]) {
        if (ASCII[a] == 0 || ASCII[b] == 0) {
          break;
        }
        return ASCII[a] - ASCII[b];
      }
    }
    if (leftAt == leftTo && rightAt == rightTo) {
      return 0;
    }
    Cursor leftWeights = new Cursor(left, leftAt, leftTo);
    Cursor rightWeights = new Cursor(right, rightAt, rightTo);
    while (true) {
      int a = leftWeights.next();
      int b = rightWeights.next();
      if (a != b || a == END) {
        return a - b;
      }
    }
  }

  static long hash(byte[] data, int from, int to) {
    int length = to - from;
    if (length > 0 && length <= ShortStrings.MAX_LENGTH) {
      long padded = ShortStrings.word(data, from, length) | (SPACES & ~ShortStrings.mask(length));
      boolean printable = ((padded | (padded - SPACES) | (padded + ONES)) & HIGH_BITS) == 0;
      if (printable) {
        return hashPrintable(padded, length);
      }
    }
    return hashAny(data, from, to);
  }

  /** As {@link #hashAny}, without a branch. Every printable ASCII character has one weight. */
  private static long hashPrintable(long word, int length) {
    long first = weightsOfFour((int) word);
    long second = weightsOfFour((int) (word >>> Integer.SIZE));
    long hasSecond = (4L - length) >> 63;
    long last = (second & hasSecond) | (first & ~hasSecond);
    return Hashes.combine(Hashes.combine(0, first) & hasSecond, last >>> (-16 * length));
  }

  private static long weightsOfFour(int characters) {
    return (long) ASCII[characters & 0x7F] << 48
        | (long) ASCII[characters >> 8 & 0x7F] << 32
        | (long) ASCII[characters >> 16 & 0x7F] << 16
        | ASCII[characters >> 24 & 0x7F];
  }

  private static long hashAny(byte[] data, int from, int to) {
    long hash = 0;
    long pending = 0;
    int at = from;
    // Four ASCII characters with a weight each fill a word, as the loop below would.
    for (; at + 4 <= to && (data[at] | data[at + 1] | data[at + 2] | data[at + 3]) >= 0; at += 4) {
      long a = ASCII[data[at]];
      long b = ASCII[data[at + 1]];
      long c = ASCII[data[at + 2]];
      long d = ASCII[data[at + 3]];
      if (a == 0 || b == 0 || c == 0 || d == 0) {
        break;
      }
      hash = at == from ? 0 : Hashes.combine(hash, pending);
      pending = a << 48 | b << 32 | c << 16 | d;
    }
    for (; at < to && data[at] >= 0 && ASCII[data[at]] != 0; at++) {
      if (pending >>> 48 != 0) {
        hash = Hashes.combine(hash, pending);
        pending = 0;
      }
      pending = pending << 16 | ASCII[data[at]];
    }
    return at == to
        ? Hashes.combine(hash, pending)
        : hashRest(new Cursor(data, at, to), hash, pending);
  }

  private static long hashRest(Cursor weights, long hashSoFar, long pendingSoFar) {
    long hash = hashSoFar;
    long pending = pendingSoFar;
    for (int weight = weights.next(); weight != END; weight = weights.next()) {
      if (pending >>> 48 != 0) {
        hash = Hashes.combine(hash, pending);
        pending = 0;
      }
      pending = pending << 16 | weight;
    }
    return Hashes.combine(hash, pending);
  }

  static byte[] sortKey(byte[] data, int from, int to) {
    byte[] key = new byte[(to - from) * 2];
    int size = 0;
    Cursor weights = new Cursor(data, from, to);
    for (int weight = weights.next(); weight != END; weight = weights.next()) {
      if (size == key.length) {
        key = Arrays.copyOf(key, size * 2);
      }
      key[size++] = (byte) (weight >> 8);
      key[size++] = (byte) weight;
    }
    return size == key.length ? key : Arrays.copyOf(key, size);
  }

  private static char[] weightsOf(int codePoint) {
    char[] listed = LISTED.get(codePoint);
    if (listed != null) {
      return listed;
    }
    int base = UNASSIGNED_BASE;
    for (Ideographs range : IDEOGRAPHS) {
      if (codePoint >= range.first && codePoint <= range.last) {
        base = range.base;
        break;
      }
    }
    return new char[] {(char) (base + (codePoint >> 15)), (char) ((codePoint & 0x7FFF) | 0x8000)};
  }

  /** Walks the weights of UTF-8 text. A malformed byte weighs as the replacement character. */
  private static final class Cursor {
    private static final char[] NONE = {};

    private final byte[] data;
    private final int to;
    private int at;
    private char[] expansion = NONE;
    private int expanded;

    Cursor(byte[] data, int from, int to) {
      this.data = data;
      this.at = from;
      this.to = to;
    }

    int next() {
      while (expanded == expansion.length) {
        if (at == to) {
          return END;
        }
        byte first = data[at++];
        if (first < 0) {
          expansion = weightsOf(decodeAfter(first));
          expanded = 0;
        } else if (ASCII[first] != 0) {
          return ASCII[first];
        }
      }
      return expansion[expanded++];
    }

    private int decodeAfter(byte first) {
      int following = Integer.numberOfLeadingZeros(~first & 0xFF) - 25;
      if (following < 1 || following > 3 || at + following > to) {
        return REPLACEMENT_CHARACTER;
      }
      int codePoint = first & (0x3F >> following);
      for (int i = 0; i < following; i++) {
        codePoint = codePoint << 6 | (data[at++] & 0x3F);
      }
      return codePoint > Character.MAX_CODE_POINT ? REPLACEMENT_CHARACTER : codePoint;
    }
  }
}
