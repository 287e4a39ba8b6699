package io.teraleaf.server.information;

import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.sql.parser.Keywords;
import io.teraleaf.sql.session.SystemTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The system tables that say what the server can do. */
final class ServerListings {
  private record Plugin(String name, String type, String description) {}

  private static final String STORAGE =
      "Teraleaf's columnstore and rowstore, under the name that tools expect";

  private static final List<Plugin> PLUGINS =
      List.of(
          new Plugin("caching_sha2_password", "AUTHENTICATION", "Passwords hashed with SHA-256"),
          new Plugin("mysql_native_password", "AUTHENTICATION", "Passwords hashed with SHA-1"),
          new Plugin(ListedTable.ENGINE, "STORAGE ENGINE", STORAGE));

  private ServerListings() {}

  static List<SystemTable> all() {
    return List.of(
        characterSets(),
        collations(),
        applicability(),
        engines(),
        plugins(),
        keywords(),
        functions());
  }

  private static SystemTable characterSets() {
    return new ListedTable<CharacterSet>(
            "CHARACTER_SETS",
            () ->
                Stream.of(CharacterSet.values())
                    .sorted(Comparator.comparing(CharacterSet::sqlName)))
        .word("CHARACTER_SET_NAME", CharacterSet::sqlName)
        .word("DEFAULT_COLLATE_NAME", each -> each.defaultCollation().sqlName())
        .word("DESCRIPTION", CharacterSet::description)
        .ordinal("MAXLEN", CharacterSet::maxBytes);
  }

  private static SystemTable collations() {
    return collationNames("COLLATIONS")
        .size("ID", Collation::id)
        .word("IS_DEFAULT", each -> each.isDefault() ? "Yes" : "")
        .word("IS_COMPILED", _ -> "Yes")
        .ordinal("SORTLEN", each -> each.isExact() ? 1 : 0)
        .word("PAD_ATTRIBUTE", _ -> "NO PAD");
  }

  private static SystemTable applicability() {
    return collationNames("COLLATION_CHARACTER_SET_APPLICABILITY");
  }

  private static ListedTable<Collation> collationNames(String table) {
    return new ListedTable<Collation>(
            table, () -> Collation.all().stream().sorted(Comparator.comparing(Collation::sqlName)))
        .word("COLLATION_NAME", Collation::sqlName)
        .word("CHARACTER_SET_NAME", each -> each.characterSet().sqlName());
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

  private static SystemTable functions() {
    return new ListedTable<String>("SQL_FUNCTIONS", () -> Functions.names().stream())
        .word("FUNCTION", name -> name);
  }

  private static SystemTable keywords() {
    return new ListedTable<Map.Entry<String, Boolean>>(
            "KEYWORDS", () -> Keywords.all().entrySet().stream())
        .word("WORD", Map.Entry::getKey)
        .number("RESERVED", SqlType.INT, word -> word.getValue() ? 1 : 0);
  }
}
