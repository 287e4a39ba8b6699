package io.teraleaf.e2e.console;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;

/** Numbers as people read them. */
public final class Figures {
  private Figures() {}

  /** As in {@code 2.41 billion} or {@code 125 million}. */
  public static String count(double count) {
    if (count >= 1e9) {
      return threeDigits(count / 1e9) + " billion";
    }
    return count >= 1e6
        ? threeDigits(count / 1e6) + " million"
        : String.format(Locale.ROOT, "%,.0f", count);
  }

  public static String duration(double seconds) {
    return seconds >= 1 ? threeDigits(seconds) + " s" : threeDigits(seconds * 1e3) + " ms";
  }

  public static String bytes(long bytes) {
    return bytes >= 1e9 ? threeDigits(bytes / 1e9) + " GB" : threeDigits(bytes / 1e6) + " MB";
  }

  /** The middle one of an odd number of figures. */
  public static double median(double[] figures) {
    return Arrays.stream(figures).sorted().toArray()[figures.length / 2];
  }

  public static String percent(double share) {
    return threeDigits(share * 100) + "%";
  }

  public static String threeDigits(double number) {
    return new BigDecimal(String.format(Locale.ROOT, "%.2e", number)).toPlainString();
  }
}
