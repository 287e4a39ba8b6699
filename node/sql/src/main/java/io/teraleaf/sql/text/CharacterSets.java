package io.teraleaf.sql.text;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MySQL's names for character sets and collations, and which of ours each stands for. */
public final class CharacterSets {
  private static final Set<String> UTF8 = Set.of("utf8", "utf8mb3", "utf8mb4");
  private static final Set<String> OTHERS =
      Set.of(
          """
          armscii8 ascii big5 cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8 eucjpms euckr
          gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1 latin2 latin5 latin7
          macce macroman sjis swe7 tis620 ucs2 ujis utf16 utf16le utf32\
          """
              .split("[ \n]", -1));

  private CharacterSets() {}

  public static boolean isKnown(String characterSet) {
    String name = characterSet.toLowerCase(Locale.ROOT);
    return name.equals("binary") || UTF8.contains(name) || OTHERS.contains(name);
  }

  public static void requireSupported(String characterSet) {
    String name = characterSet.toLowerCase(Locale.ROOT);
    if (!isKnown(name)) {
      throw new SqlException(
          ErrorCode.UNKNOWN_CHARACTER_SET, "Unknown character set: '" + characterSet + "'");
    }
    if (OTHERS.contains(name)) {
      throw SqlException.notSupported("character set " + name);
    }
  }

  public static Collation defaultCollation(String characterSet) {
    requireSupported(characterSet);
    return characterSet.equalsIgnoreCase("binary") ? Collation.BINARY : Collation.DEFAULT;
  }

  public static Collation collation(String collation) {
    String name = collation.toLowerCase(Locale.ROOT);
    if (name.equals("binary")) {
      return Collation.BINARY;
    }
    String characterSet = characterSetOf(name);
    boolean known = name.endsWith("_bin") || name.endsWith("_ci") || name.endsWith("_cs");
    if (!known || !(UTF8.contains(characterSet) || OTHERS.contains(characterSet))) {
      throw new SqlException(ErrorCode.UNKNOWN_COLLATION, "Unknown collation: '" + collation + "'");
    }
    if (OTHERS.contains(characterSet) || name.endsWith("_cs") || name.endsWith("_as_ci")) {
      throw SqlException.notSupported("collation " + name);
    }
    return name.endsWith("_bin") ? Collation.UTF8MB4_BIN : Collation.DEFAULT;
  }

  /** The collation that CHARACTER SET and COLLATE clauses, each optional, choose. */
  public static Collation choose(
      @Nullable String characterSet, @Nullable String collation, Collation inherited) {
    if (characterSet == null) {
      return collation == null ? inherited : collation(collation);
    }
    Collation ofCharacterSet = defaultCollation(characterSet);
    if (collation == null) {
      return ofCharacterSet;
    }
    Collation chosen = collation(collation);
    if ((chosen == Collation.BINARY) != (ofCharacterSet == Collation.BINARY)) {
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
