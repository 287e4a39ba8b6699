package io.teraleaf.sql.text;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the names of character sets and collations. */
public final class CharacterSets {

  private CharacterSets() {}

  public static boolean isKnown(String characterSet) {
    return find(characterSet).isPresent();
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
            new SqlException(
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
        .replaceFirst("^(utf8mb4_)?uca1400_(\\w+_)?(a[is]_ci|as_cs)$", "utf8mb4_0900_$3")
        .replaceFirst("^utf8mb4_general1400_as_ci$", "utf8mb4_0900_as_ci")
        .replaceFirst("_uca1400_(\\w+_)?as_cs$", "_bin")
        .replaceFirst("_(uca1400_(\\w+_)?ai_ci|myanmar_ci|thai_520_w2)$", "_unicode_520_ci")
        .replace("_croatian_mysql561_", "_croatian_");
  }

  /** The collation that CHARACTER SET and COLLATE clauses, each optional, choose. */
  public static Collation choose(
      @Nullable String characterSet, @Nullable String collation, Collation inherited) {
    if (characterSet == null) {
      return collation == null ? inherited : collation(collation);
    }
    CharacterSet set = named(characterSet);
    // MariaDB's newer names may leave the character set out.
    Collation chosen =
        collation == null
            ? set.defaultCollation()
            : collation(collation.replaceFirst("(?i)^(?=uca1400_)", set.sqlName() + "_"));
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
