package io.teraleaf.core.type;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** MySQL's names and numbers for the collations that Teraleaf has. */
final class CollationNames {
  /** Unicode's collations of these languages have consecutive numbers. */
  private static final String LANGUAGES =
      """
      unicode icelandic latvian romanian slovenian polish estonian spanish swedish turkish czech \
      danish lithuanian slovak spanish2 roman persian esperanto hungarian sinhala german2 croatian \
      unicode_520 vietnamese\
      """;

  private CollationNames() {}

  /** The number for each name, the default first. */
  static SequencedMap<String, Integer> of(CharacterSet set) {
    SequencedMap<String, Integer> ids = new LinkedHashMap<>();
    for (String entry : listed(set).split(" ", -1)) {
      String[] parts = entry.split("=", -1);
      String suffix = parts[0].matches(".*(bin|_cs|_ks)") ? parts[0] : parts[0] + "_ci";
      ids.put(
          set == CharacterSet.BINARY ? "binary" : set.sqlName() + "_" + suffix,
          Integer.valueOf(parts[1]));
    }
    return ids;
  }

  private static String listed(CharacterSet set) {
    return switch (set) {
      case BINARY -> "bin=63";
      case UTF8MB4 ->
          "0900_ai=255 general=45 bin=46 0900_bin=309 0900_as=305"
              + numbered(LANGUAGES, "", 224)
              + numbered("de_pb is lv ro sl pl et es sv tr cs da lt sk es_trad la", "_0900_ai", 256)
              + " eo_0900_ai=273 hu_0900_ai=274 hr_0900_ai=275 vi_0900_ai=277 ru_0900_ai=306"
              + " nb_0900_ai=310 nn_0900_ai=312 sr_latn_0900_ai=314 bs_0900_ai=316"
              + " bg_0900_ai=318 gl_0900_ai=320 mn_cyrl_0900_ai=322 0900_as_cs=278"
              + numbered(
                  "de_pb is lv ro sl pl et es sv tr cs da lt sk es_trad la", "_0900_as_cs", 279)
              + " eo_0900_as_cs=296 hu_0900_as_cs=297 hr_0900_as_cs=298 vi_0900_as_cs=300"
              + " ja_0900_as_cs=303 ja_0900_as_cs_ks=304 ru_0900_as_cs=307 zh_0900_as_cs=308"
              + " nb_0900_as_cs=311 nn_0900_as_cs=313 sr_latn_0900_as_cs=315 bs_0900_as_cs=317"
              + " bg_0900_as_cs=319 gl_0900_as_cs=321 mn_cyrl_0900_as_cs=323";
      case UTF8MB3 ->
          "general=33 bin=83 general_mysql500=223 tolower=76" + numbered(LANGUAGES, "", 192);
      case ASCII -> "general=11 bin=65";
      case LATIN1 ->
          "swedish=8 german1=5 danish=15 german2=31 bin=47 general=48 spanish=94 general_cs=49";
      case LATIN2 -> "general=9 hungarian=21 croatian=27 bin=77 czech_cs=2";
      case LATIN5 -> "turkish=30 bin=78";
      case LATIN7 -> "general=41 bin=79 estonian_cs=20 general_cs=42";
      case GREEK -> "general=25 bin=70";
      case HEBREW -> "general=16 bin=71";
      case CP1250 -> "general=26 croatian=44 bin=66 polish=99 czech_cs=34";
      case CP1251 -> "general=51 bulgarian=14 ukrainian=23 bin=50 general_cs=52";

      case CP1257 -> "general=59 lithuanian=29 bin=58";
      case CP850 -> "general=4 bin=80";
      case CP852 -> "general=40 bin=81";
      case CP866 -> "general=36 bin=68";
      case KOI8R -> "general=7 bin=74";
      case KOI8U -> "general=22 bin=75";
      case TIS620 -> "thai=18 bin=89";
      case GB2312 -> "chinese=24 bin=86";
      case GBK -> "chinese=28 bin=87";
      case BIG5 -> "chinese=1 bin=84";
      case SJIS -> "japanese=13 bin=88";
      case CP932 -> "japanese=95 bin=96";
      case EUCKR -> "korean=19 bin=85";
      case CP1256 -> "general=57 bin=67";
      case MACROMAN -> "general=39 bin=53";
      case MACCE -> "general=38 bin=43";
      case UJIS -> "japanese=12 bin=91";
      case EUCJPMS -> "japanese=97 bin=98";
      case GB18030 -> "chinese=248 bin=249 unicode_520=250";
      case UCS2 -> "general=35 bin=90 general_mysql500=159" + numbered(LANGUAGES, "", 128);
      case UTF16 -> "general=54 bin=55" + numbered(LANGUAGES, "", 101);
      case ARMSCII8 -> "general=32 bin=64";
      case DEC8 -> "swedish=3 bin=69";
      case GEOSTD8 -> "general=92 bin=93";
      case HP8 -> "english=6 bin=72";
      case KEYBCS2 -> "general=37 bin=73";
      case SWE7 -> "swedish=10 bin=82";
      case UTF16LE -> "general=56 bin=62";
      case UTF32 -> "general=60 bin=61" + numbered(LANGUAGES, "", 160);
    };
  }

  private static String numbered(String names, String suffix, int firstId) {
    StringBuilder entries = new StringBuilder();
    int id = firstId;
    for (String name : names.split(" ", -1)) {
      entries.append(' ').append(name).append(suffix).append('=').append(id++);
    }
    return entries.toString();
  }
}
