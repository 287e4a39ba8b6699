package io.teraleaf.sql.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps passwords out of the texts of statements that are shown. It goes by words and not by the
 * grammar, since a statement may be mistyped, or be inside a string that is to be prepared.
 */
public final class PasswordText {
  public static final String HIDDEN = "<secret>";

  private static final Pattern WORDS =
      Pattern.compile(
          "(?<end>;)|\\b(?:(?<accounts>(?:CREATE|ALTER)\\s++USER\\b|GRANT\\s)"
              + "|(?<rows>(?:UPDATE|INSERT|REPLACE)\\b)"
              + "|(?<set>SET\\s++PASSWORD\\b)"
              + "|(?<certain>IDENTIFIED(?=\\s*+(?:BY|WITH|VIA|/\\*|--|#)))"
              + "|(?<likely>(?:IDENT\\w*+|BY|PASSWORD)\\b))",
          Pattern.CASE_INSENSITIVE);

  /** Bounds the search in a long statement, far above the length of any password. */
  private static final int MAX_LOOK_BACK = 1 << 16;

  private PasswordText() {}

  /** The start of a statement that is running. Long lists of rows are not searched. */
  public static String opening(String sql, int maxLength) {
    return sql.regionMatches(true, 0, "INSERT ", 0, "INSERT ".length())
        ? SqlText.excerpt(sql, 0, sql.length(), maxLength)
        : excerpt(sql, 0, maxLength);
  }

  /** A range of a statement, cut short where a password may follow. */
  static String excerpt(String sql, int from, int maxLength) {
    String shown = SqlText.excerpt(sql, from, sql.length(), maxLength);
    int secret = secretStart(sql, Math.max(0, from - MAX_LOOK_BACK), from + shown.length());
    if (secret < 0) {
      return shown;
    }
    return secret <= from ? HIDDEN : sql.substring(from, secret) + " " + HIDDEN;
  }

  private static int secretStart(String sql, int start, int end) {
    boolean aboutAccounts = false;
    boolean aboutRows = false;
    Matcher words = WORDS.matcher(sql).region(start, end).useTransparentBounds(true);
    while (words.find()) {
      if (words.start("certain") >= 0
          || (words.start("likely") >= 0 && aboutAccounts)
          || (words.start("set") >= 0 && !aboutRows)) {
        return words.end();
      }
      aboutAccounts |= words.start("accounts") >= 0;
      aboutRows = words.start("end") < 0 && (aboutRows || words.start("rows") >= 0);
    }
    return -1;
  }
}
