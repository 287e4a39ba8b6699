package io.teraleaf.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * The weights of Unicode 9.0 that tell accents apart, as MySQL applies them. The table has the
 * lines of {@link PrimaryWeights}, for each code point that has other weights than one plain one.
 */
final class SecondaryWeights {
  private static final String PLAIN = " ";
  private static final Int2ObjectOpenHashMap<String> LISTED = new Int2ObjectOpenHashMap<>();

  static {
    LISTED.defaultReturnValue(PLAIN);
    PrimaryWeights.readTable(
        "secondary-weights.txt.gz",
        line ->
            LISTED.put(
                HexFormat.fromHexDigits(line, 0, line.indexOf(' ')),
                new String(PrimaryWeights.weightsIn(line))));
  }

  private SecondaryWeights() {}

  /** For strings whose primary weights are equal. */
  static int compare(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    if (Arrays.equals(left, leftFrom, leftTo, right, rightFrom, rightTo)
        || (isAscii(left, leftFrom, leftTo) && isAscii(right, rightFrom, rightTo))) {
      return 0;
    }
    return weights(left, leftFrom, leftTo).compareTo(weights(right, rightFrom, rightTo));
  }

  private static boolean isAscii(byte[] text, int from, int to) {
    int all = 0;
    for (int at = from; at < to; at++) {
      all |= text[at];
    }
    return all >= 0;
  }

  private static StringBuilder weights(byte[] text, int from, int to) {
    StringBuilder weights = new StringBuilder(to - from);
    new String(text, from, to - from, UTF_8)
        .codePoints()
        .forEach(codePoint -> weights.append(LISTED.get(codePoint)));
    return weights;
  }
}
