package io.teraleaf.sql.digest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.statement.Digest;
import io.teraleaf.sql.text.PasswordText;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes digests. A cached plan keeps its own, so a repeated statement never comes here. */
public final class Digests {
  public static final int MAX_TEXT_CHARACTERS = 2048;

  /** Leaves room for the mark that ends a text which is cut. */
  private static final int MAX_SHOWN_CHARACTERS = MAX_TEXT_CHARACTERS - 16;

  private static final String CUT = " ...";

  /** Reserved words that are spelled close to their parenthesis, as names are. */
  private static final Set<String> CALLED =
      Set.of(
          "CHAR",
          "CONVERT",
          "DATABASE",
          "DECIMAL",
          "DENSE_RANK",
          "IF",
          "LAG",
          "LEAD",
          "LEFT",
          "MOD",
          "RANK",
          "REPEAT",
          "REPLACE",
          "RIGHT",
          "ROW_NUMBER",
          "VARCHAR");

  private Digests() {}

  public static Digest of(String sql, SqlMode mode, @Nullable String database) {
    List<String> words;
    try {
      words = new ShapeWords(sql, mode).read();
    } catch (SqlException _) {
      return ofSyntaxErrors(database);
    }
    String text = spell(words);
    String shown = PasswordText.opening(text, MAX_SHOWN_CHARACTERS);
    if (!text.startsWith(shown)) {
      // Not even a hash is made of what may be a password.
      return labelled(shown, database);
    }
    return new Digest(hash(words), database, shown.length() < text.length() ? shown + CUT : shown);
  }

  /**
   * For a statement that could not be planned. In one that the grammar does not know, any word may
   * be a password, so nothing of it is kept.
   */
  public static Digest ofRefused(
      String sql, SqlMode mode, @Nullable String database, ErrorCode error) {
    return switch (error) {
      case SYNTAX -> ofSyntaxErrors(database);
      case NOT_SUPPORTED -> labelled("(unsupported statements)", database);
      default -> of(sql, mode, database);
    };
  }

  /** Whether the shape of a planned statement can be run in its place. */
  public static boolean leavesNothingOut(Digest digest) {
    return Stream.of("?", "...", PasswordText.HIDDEN).noneMatch(digest.text()::contains);
  }

  /** One for statements that are not told apart. */
  public static Digest labelled(String label, @Nullable String database) {
    return new Digest(hash(List.of(label)), database, label);
  }

  private static Digest ofSyntaxErrors(@Nullable String database) {
    return labelled("(statements with syntax errors)", database);
  }

  private static String spell(List<String> words) {
    StringBuilder text = new StringBuilder();
    String previous = "(";
    for (String word : words) {
      if (text.length() > MAX_TEXT_CHARACTERS) {
        break;
      }
      text.append(standApart(previous, word) ? " " : "").append(word);
      previous = word;
    }
    return text.toString();
  }

  private static boolean standApart(String left, String right) {
    if (left.equals("(") || left.equals(".") || left.equals("@@")) {
      return false;
    }
    return switch (right) {
      case ",", ")", ".", ";" -> false;
      case "(" ->
          !Character.isLetter(left.charAt(0))
              || (ShapeWords.isReserved(left) && !CALLED.contains(left));
      default -> true;
    };
  }

  private static long hash(List<String> words) {
    try {
      MessageDigest hash = MessageDigest.getInstance("SHA-256");
      for (String word : words) {
        hash.update(word.replace("`", "").toUpperCase(Locale.ROOT).getBytes(UTF_8));
        hash.update((byte) 0);
      }
      return ByteBuffer.wrap(hash.digest()).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
