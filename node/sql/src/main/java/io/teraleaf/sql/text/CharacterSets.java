package io.teraleaf.sql.text;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the names of character sets and collations. */
public final class CharacterSets {
  private static final Set<String> MISSING =
      Set.of("armscii8", "dec8", "geostd8", "hp8", "keybcs2", "swe7");

  private CharacterSets() {}

  public static boolean isKnown(String characterSet) {
    return find(characterSet).isPresent()
        || MISSING.contains(characterSet.toLowerCase(Locale.ROOT));
  }

  private static Optional<CharacterSet> find(String name) {
    return name.equalsIgnoreCase("utf8")
        ? Optional.of(CharacterSet.UTF8MB3)
        : Arrays.stream(CharacterSet.values())
            .filter(set -> set.name().equalsIgnoreCase(name))
            .findAny();
  }

  public static CharacterSet named(String name) {
    return find(name)
        .orElseThrow(() ->
            isKnown(name)
                ? SqlException.notSupported("character set " + name.toLowerCase(Locale.ROOT))
                : new SqlException(
                    ErrorCode.UNKNOWN_CHARACTER_SET, "Unknown character set: '" + name + "'"));
  }

  public static Collation collation(String collation) {
    String name = collation.toLowerCase(Locale.ROOT);
    return Collation.named(mySqlName(name))
        .orElseThrow(() ->
            isKnown(characterSetOf(name)) && name.matches(".*_(bin|ci|cs|ks)")
                ? SqlException.notSupported("collation " + name)
                : new SqlException(
                    ErrorCode.UNKNOWN_COLLATION, "Unknown collation: '" + collation + "'"));
  }

  /** The name in MySQL 8 for one of an older MySQL, or the nearest to one of MariaDB. */
  private static String mySqlName(String name) {
    return name.replaceFirst("^utf8_", "utf8mb3_")
        .replace("_nopad", "")
        .replaceFirst("^(utf8mb4_)?uca1400_(\\w+_)?as_cs$", "utf8mb4_0900_as_cs")
        .replaceFirst("^(utf8mb4_)?uca1400_(\\w+_)?ai_ci$", "utf8mb4_0900_ai_ci")
        .replaceFirst("^utf8mb3_uca1400_(\\w+_)?ai_ci$", "utf8mb3_unicode_520_ci");
  }

  /** The collation that CHARACTER SET and COLLATE clauses, each optional, choose. */
  public static Collation choose(
      @Nullable String characterSet, @Nullable String collation, Collation inherited) {
    if (characterSet == null) {
      return collation == null ? inherited : collation(collation);
    }
    CharacterSet set = named(characterSet);
    Collation chosen = collation == null ? set.defaultCollation() : collation(collation);
    if (chosen.characterSet() != set) {
      throw new SqlException(
          ErrorCode.COLLATION_CHARSET_MISMATCH,
          "COLLATION '%s' is not valid for CHARACTER SET '%s'".formatted(collation, characterSet));
    }
    return chosen;
  }

  public static String characterSetOf(String collation) {
    int separator = collation.indexOf('_');
    return separator < 0 ? collation : collation.substring(0, separator);
  }
}
