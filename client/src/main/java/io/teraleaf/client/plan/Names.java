package io.teraleaf.client.plan;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** Names from files as names in SQL. */
public final class Names {
  private static final int MAX_LENGTH = 64;
  private static final int SUFFIX_LENGTH = "_4096".length();

  private Names() {}

  /** The table for a file: {@code Sales 2024.csv.gz} gives {@code Sales_2024}. */
  public static String ofFile(Path file) {
    String name = String.valueOf(file.getFileName());
    return ofFolder(name.replaceFirst("(?i)(?<=.)(\\.[a-z]{1,7})?(\\.gz)?$", ""));
  }

  public static String ofFolder(String name) {
    String plain = tidy(name).replaceAll("[^\\p{L}\\p{N}_]+", "_").replaceFirst("(?<=.)_$", "");
    return shortened(plain, MAX_LENGTH);
  }

  /** What two spellings of a name share: {@code Order ID}, {@code order_id}, {@code orderId}. */
  static String key(String name) {
    String letters = tidy(name).toLowerCase(Locale.ROOT).replaceAll("[\\s_.-]", "");
    return letters.isEmpty() ? name : letters;
  }

  /**
   * A column's name that is none of {@code taken}, which it joins in lower case.
   *
   * @param position from 0
   */
  static String ofColumn(String header, int position, Set<String> taken) {
    String base = tidy(header).isEmpty() ? "column_" + (position + 1) : tidy(header);
    String name = shortened(base, MAX_LENGTH);
    for (int n = 2; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
      name = shortened(base, MAX_LENGTH - SUFFIX_LENGTH) + "_" + n;
    }
    return name;
  }

  private static String tidy(String name) {
    return java.text.Normalizer.normalize(name, java.text.Normalizer.Form.NFC)
        .replaceAll("[\\p{Cc}\\p{Z}\\ufeff]+", " ")
        .strip();
  }

  private static String shortened(String name, int length) {
    return name.codePointCount(0, name.length()) <= length
        ? name
        : name.substring(0, name.offsetByCodePoints(0, length)).strip();
  }
}
