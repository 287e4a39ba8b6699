package io.teraleaf.core.hardware;

import java.io.IOException;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kernel's way to write a set of CPUs or NUMA nodes: {@code 0-27,56-83}. */
final class IdList {
  /** Five digits are more than Linux has CPUs, and keep a set small. */
  private static final Pattern RANGE = Pattern.compile("([0-9]{1,5})(?:-([0-9]{1,5}))?");

  private IdList() {}

  static BitSet parse(String text) throws IOException {
    BitSet ids = new BitSet();
    if (text.isBlank()) {
      return ids;
    }
    for (String part : text.strip().split(",", -1)) {
      Matcher range = RANGE.matcher(part);
      if (!range.matches()) {
        throw malformed(text);
      }
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (last < first) {
        throw malformed(text);
      }
      ids.set(first, last + 1);
    }
    return ids;
  }

  static String format(BitSet ids) {
    StringJoiner text = new StringJoiner(",");
    int first = ids.nextSetBit(0);
    while (first >= 0) {
      int end = ids.nextClearBit(first);
      text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
      first = ids.nextSetBit(end);
    }
    return text.toString();
  }

  private static IOException malformed(String text) {
    return new IOException("'" + text.strip() + "' is not a list of CPUs or NUMA nodes");
  }
}
