package io.teraleaf.core.type;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The weights of a collation that gives each character zero or more of its own, whatever stands
 * beside it. An ASCII character has at most one. The file is read at the first use.
 *
 * <p>Each line of it is a code point and its 16-bit weights, or a range of code points along which
 * the last weight counts up, all in hexadecimal. A line {@code =name} takes over another file.
 */
final class WeightTable {
  private static final int END = -1;
  private static final int IGNORED = -2;

  /** MySQL's older Unicode collations hold all characters beyond U+FFFF equal. */
  private static final char[] BEYOND_PLANE = {0xFFFD};

  private static final char FOREIGN = 0xFFFF;

  private final String name;
  private final boolean unicode;

  /** Threads that race here read the same, and its fields are final. */
  private @Nullable Contents contents;

  WeightTable(String name, boolean unicode) {
    this.name = name;
    this.unicode = unicode;
  }

  private Contents contents() {
    Contents known = contents;
    if (known == null) {
      known = new Contents();
      contents = known;
    }
    return known;
  }

  boolean foldsOnlyAsciiCase() {
    return contents().foldsOnlyAsciiCase;
  }

  int compare(byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    Contents table = contents();
    int leftAt = leftFrom;
    int rightAt = rightFrom;
    for (; leftAt < leftTo && rightAt < rightTo; leftAt++, rightAt++) {
      if ((left[leftAt] | right[rightAt]) < 0) {
        break;
      }
      int a = table.ascii[left[leftAt]];
      int b = table.ascii[right[rightAt]];
      if (a != b) {
        if (a == IGNORED || b == IGNORED) {
          break;
        }
        return a - b;
      }
    }
    if (leftAt == leftTo && rightAt == rightTo) {
      return 0;
    }
    Cursor leftWeights = new Cursor(table, left, leftAt, leftTo);
    Cursor rightWeights = new Cursor(table, right, rightAt, rightTo);
    while (true) {
      int a = leftWeights.next();
      int b = rightWeights.next();
      if (a != b || a == END) {
        return a - b;
      }
    }
  }

  long hash(byte[] data, int from, int to) {
    Cursor weights = new Cursor(contents(), data, from, to);
    long hash = 0;
    long pending = 0;
    int count = 0;
    for (int weight = weights.next(); weight != END; weight = weights.next()) {
      pending = pending << Character.SIZE | weight;
      if (++count % 4 == 0) {
        hash = Hashes.combine(hash, pending);
        pending = 0;
      }
    }
    return Hashes.combine(hash, pending << 2 | count % 4);
  }

  byte[] sortKey(byte[] data, int from, int to) {
    ByteArrayOutputStream key = new ByteArrayOutputStream((to - from) * 2);
    Cursor weights = new Cursor(contents(), data, from, to);
    for (int weight = weights.next(); weight != END; weight = weights.next()) {
      key.write(weight >> Byte.SIZE);
      key.write(weight);
    }
    return key.toByteArray();
  }

  private final class Contents {
    private final char[] @Nullable [] listed = new char[1 << Character.SIZE][];
    private final int[] ascii = new int[128];
    private final boolean foldsOnlyAsciiCase;

    Contents() {
      read(name);
      for (int letter = 0; letter < ascii.length; letter++) {
        char[] weights = listed[letter];
        if (weights == null) {
          // A set that lacks some of ASCII, as swe7 does, has no weights this high.
          ascii[letter] = FOREIGN - ascii.length + letter;
        } else {
          ascii[letter] = weights.length == 0 ? IGNORED : weights[0];
        }
      }
      foldsOnlyAsciiCase = IntStream.range(0, ascii.length).allMatch(this::equalsOnlyOtherCase);
    }

    private boolean equalsOnlyOtherCase(int letter) {
      return ascii[letter] == IGNORED
          || IntStream.range(0, ascii.length)
              .allMatch(other ->
                  (ascii[other] == ascii[letter])
                      == (Character.toLowerCase(other) == Character.toLowerCase(letter)));
    }

    private void read(String file) {
      PrimaryWeights.readTable("tables/" + file + ".txt.gz", this::load);
    }

    private void load(String line) {
      if (line.startsWith("=")) {
        read(line.substring(1));
        return;
      }
      int space = line.indexOf(' ');
      int dash = line.indexOf('-');
      int first = HexFormat.fromHexDigits(line, 0, dash < 0 ? space : dash);
      int last = HexFormat.fromHexDigits(line, dash + 1, space);
      char[] weights = PrimaryWeights.weightsIn(line);
      listed[first] = weights;
      for (int codePoint = first + 1; codePoint <= last; codePoint++) {
        weights = weights.clone();
        weights[weights.length - 1]++;
        listed[codePoint] = weights;
      }
    }

    /** A character that the set lacks, as a literal may have, equals only itself. */
    char[] weightsOf(int codePoint) {
      char[] weights = codePoint < listed.length ? listed[codePoint] : null;
      if (weights != null) {
        return weights;
      }
      return unicode
          ? BEYOND_PLANE
          : new char[] {FOREIGN, (char) (codePoint >> Character.SIZE), (char) codePoint};
    }
  }

  /** Walks the weights of UTF-8 text. A malformed byte weighs as the replacement character. */
  private static final class Cursor {
    private static final char[] NONE = {};
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;

    private final Contents table;
    private final byte[] data;
    private final int to;
    private int at;
    private char[] expansion = NONE;
    private int expanded;

    Cursor(Contents table, byte[] data, int from, int to) {
      this.table = table;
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
          expansion = table.weightsOf(decodeAfter(first));
          expanded = 0;
        } else if (table.ascii[first] != IGNORED) {
          return table.ascii[first];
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
      return codePoint;
    }
  }
}
