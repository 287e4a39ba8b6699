package io.teraleaf.server.information;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.parser.Keywords;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.text.CharacterSets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The system tables that say what the server can do. */
final class ServerListings {
  private record CharacterSet(
      String name, String defaultCollation, String description, int maxBytes) {}

  private record NamedCollation(String name, int id) {
    String characterSet() {
      return CharacterSets.characterSetOf(name);
    }

    boolean isDefault() {
      return CHARACTER_SETS.stream().anyMatch(each -> each.defaultCollation.equals(name));
    }
  }

  private record Plugin(String name, String type, String description) {}

  private static final String STORAGE =
      "Teraleaf's columnstore and rowstore, under the name that tools expect";

  private static final List<CharacterSet> CHARACTER_SETS =
      List.of(
          new CharacterSet("binary", "binary", "Bytes", 1),
          new CharacterSet("utf8mb3", "utf8mb3_general_ci", "Stored as utf8mb4", 4),
          new CharacterSet("utf8mb4", Collation.DEFAULT.sqlName(), "UTF-8 Unicode", 4));

  /** The three that exist, and the usual other names for them, with MySQL's numbers. */
  private static final List<NamedCollation> COLLATIONS =
      Stream.concat(
              Arrays.stream(Collation.values())
                  .map(each -> new NamedCollation(each.sqlName(), each.id())),
              Stream.of(
                  new NamedCollation("utf8mb3_bin", 83),
                  new NamedCollation("utf8mb3_general_ci", 33),
                  new NamedCollation("utf8mb3_unicode_ci", 192),
                  new NamedCollation("utf8mb4_0900_bin", 309),
                  new NamedCollation("utf8mb4_general_ci", 45),
                  new NamedCollation("utf8mb4_unicode_520_ci", 246),
                  new NamedCollation("utf8mb4_unicode_ci", 224)))
          .sorted(Comparator.comparing(NamedCollation::name))
          .toList();

  private static final List<Plugin> PLUGINS =
      List.of(
          new Plugin("caching_sha2_password", "AUTHENTICATION", "Passwords hashed with SHA-256"),
          new Plugin("mysql_native_password", "AUTHENTICATION", "Passwords hashed with SHA-1"),
          new Plugin(ListedTable.ENGINE, "STORAGE ENGINE", STORAGE));

  private ServerListings() {}

  static List<SystemTable> all() {
    return List.of(
        characterSets(), collations(), applicability(), engines(), plugins(), keywords());
  }

  private static SystemTable characterSets() {
    return new ListedTable<CharacterSet>("CHARACTER_SETS", CHARACTER_SETS::stream)
        .word("CHARACTER_SET_NAME", CharacterSet::name)
        .word("DEFAULT_COLLATE_NAME", CharacterSet::defaultCollation)
        .word("DESCRIPTION", CharacterSet::description)
        .ordinal("MAXLEN", CharacterSet::maxBytes);
  }

  private static SystemTable collations() {
    return collationNames("COLLATIONS")
        .size("ID", NamedCollation::id)
        .word("IS_DEFAULT", each -> each.isDefault() ? "Yes" : "")
        .word("IS_COMPILED", _ -> "Yes")
        .ordinal("SORTLEN", each -> CharacterSets.collation(each.name).isExact() ? 1 : 0)
        .word("PAD_ATTRIBUTE", _ -> "NO PAD");
  }

  private static SystemTable applicability() {
    return collationNames("COLLATION_CHARACTER_SET_APPLICABILITY");
  }

  private static ListedTable<NamedCollation> collationNames(String table) {
    return new ListedTable<NamedCollation>(table, COLLATIONS::stream)
        .word("COLLATION_NAME", NamedCollation::name)
        .word("CHARACTER_SET_NAME", NamedCollation::characterSet);
  }

  private static SystemTable engines() {
    return new ListedTable<String>("ENGINES", () -> Stream.of(ListedTable.ENGINE))
        .word("ENGINE", name -> name)
        .word("SUPPORT", _ -> "DEFAULT")
        .word("COMMENT", _ -> STORAGE)
        .word("TRANSACTIONS", _ -> "YES")
        .word("XA", _ -> "NO")
        .word("SAVEPOINTS", _ -> "YES");
  }

  private static SystemTable plugins() {
    return new ListedTable<Plugin>("PLUGINS", PLUGINS::stream)
        .word("PLUGIN_NAME", Plugin::name)
        .word("PLUGIN_VERSION", _ -> "1.0")
        .word("PLUGIN_STATUS", _ -> "ACTIVE")
        .word("PLUGIN_TYPE", Plugin::type)
        .word("PLUGIN_TYPE_VERSION", _ -> "1.0")
        .unknownWords("PLUGIN_LIBRARY PLUGIN_LIBRARY_VERSION PLUGIN_AUTHOR")
        .word("PLUGIN_DESCRIPTION", Plugin::description)
        .word("PLUGIN_LICENSE", _ -> "Apache-2.0")
        .word("LOAD_OPTION", _ -> "FORCE");
  }

  private static SystemTable keywords() {
    return new ListedTable<Map.Entry<String, Boolean>>(
            "KEYWORDS", () -> Keywords.all().entrySet().stream())
        .word("WORD", Map.Entry::getKey)
        .number("RESERVED", SqlType.INT, word -> word.getValue() ? 1 : 0);
  }
}
