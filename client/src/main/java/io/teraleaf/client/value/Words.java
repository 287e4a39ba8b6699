package io.teraleaf.client.value;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Fields with a meaning of their own. Export quotes any text that looks like one. */
public final class Words {
  /** NULL in any column, unless {@code --null} gives another list. */
  public static final Set<String> NULLS = Set.of("", "\\N", "NULL", "null", "NA", "N/A", "#N/A");

  public static final String BYTES_PREFIX = "\\x";

  private static final Set<String> NO_NUMBER =
      Set.of("", "\\n", "null", "na", "n/a", "#n/a", "nan", "none", "-");
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(totals?|sum|summe|gesamt):?");
  private static final int SHOWN_LENGTH = 60;

  private Words() {}

  /** Whether it means a missing value where a number or a date belongs. */
  public static boolean isNoNumber(String text) {
    return text.isEmpty()
        || (text.length() <= 4
            && !Character.isDigit(text.charAt(0))
            && NO_NUMBER.contains(text.toLowerCase(Locale.ROOT)));
  }

  public static boolean isBoolean(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  public static boolean isBytes(String text) {
    return text.startsWith(BYTES_PREFIX)
        && text.length() % 2 == 0
        && text.chars().skip(2).allMatch(HexFormat::isHexDigit);
  }

  public static boolean isTotal(String text) {
    return text.length() <= 13 && TOTAL.matcher(text).matches();
  }

  public static boolean isNumberOrDate(String text) {
    return Numeral.isNumber(text) || Moment.parse(text) != null;
  }

  /** A file's text for a message: short, and without characters that a terminal would obey. */
  public static String shown(String text) {
    String start = text.length() > SHOWN_LENGTH ? text.substring(0, SHOWN_LENGTH) + "..." : text;
    return "'" + printable(start) + "'";
  }

  public static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }
}
