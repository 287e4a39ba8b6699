package io.teraleaf.core.type;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which collations have a {@link WeightTable}. A name that is listed must stay so. */
final class WeightTables {
  /** All Unicode character sets share these. */
  private static final String OF_UNICODE =
      """
      general general_mysql500 tolower unicode esperanto estonian german2 hungarian icelandic \
      latvian persian polish roman romanian sinhala slovenian spanish swedish turkish vietnamese\
      """;

  private static final String OF_OTHERS =
      """
      armscii8_general ascii_general cp1250_croatian cp1250_general cp1250_polish \
      cp1251_bulgarian cp1251_general cp1251_ukrainian cp1256_general cp1257_general \
      cp1257_lithuanian cp850_general cp852_general cp866_general cp932_japanese dec8_swedish \
      eucjpms_japanese gb2312_chinese gbk_chinese geostd8_general greek_general hebrew_general \
      hp8_english keybcs2_general koi8r_general koi8u_general latin1_danish latin1_general \
      latin1_german1 latin1_german2 latin1_spanish latin1_swedish latin2_croatian latin2_general \
      latin2_hungarian latin5_turkish latin7_general macce_general macroman_general \
      sjis_japanese swe7_swedish ujis_japanese\
      """;

  private static final Map<String, WeightTable> BY_NAME = new HashMap<>();

  static {
    for (String name : OF_UNICODE.split(" ", -1)) {
      BY_NAME.put(name + "_ci", new WeightTable(name, true));
    }
    for (String name : OF_OTHERS.split(" ", -1)) {
      BY_NAME.put(name + "_ci", new WeightTable(name, false));
    }
  }

  private WeightTables() {}

  static @Nullable WeightTable of(CharacterSet set, String collation) {
    return BY_NAME.get(
        switch (set) {
          case UTF8MB4, UTF8MB3, UCS2, UTF16, UTF16LE, UTF32 ->
              collation.substring(collation.indexOf('_') + 1);
          default -> collation;
        });
  }
}
