package io.teraleaf.operator.database;

import io.teraleaf.operator.model.PasswordHashes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A cluster's accounts for any host, by user name.
 *
 * @param managed those with the comment {@link #MARK}
 */
public record Accounts(Map<String, ListedAccount> managed, Set<String> others) {
  public static final String ROOT = "root";
  public static final String OPERATOR = "teraleaf_operator";

  /** The only record of which accounts are the operator's to drop, so it must never change. */
  public static final String MARK = "Managed through the TeraleafCluster";

  private static final Pattern HASHES = Pattern.compile(" AS '([^']*)' REQUIRE ");
  private static final String HIDDEN = "<secret>";

  static Accounts read(Session session) {
    Map<String, String> grantees = new TreeMap<>();
    Set<String> others = new HashSet<>();
    for (Row row :
        session.query("SELECT * FROM information_schema.USER_ATTRIBUTES WHERE HOST = '%'")) {
      String name = row.text("USER");
      if (row.text("ATTRIBUTE").contains('"' + MARK + '"')) {
        grantees.put(name, "'" + name + "'@'%'");
      } else {
        others.add(name);
      }
    }
    Map<String, Map<String, Set<String>>> grants = grants(session, Set.copyOf(grantees.values()));
    Map<String, ListedAccount> managed = new TreeMap<>();
    grantees.forEach((name, grantee) ->
        managed.put(name, account(session, name, grants.getOrDefault(grantee, Map.of()))));
    return new Accounts(managed, others);
  }

  private static ListedAccount account(
      Session session, String name, Map<String, Set<String>> grants) {
    Row shown = session.query("SHOW CREATE USER " + Sql.account(name)).getFirst();
    String text = String.join("", shown.values().values());
    Matcher hashes = HASHES.matcher(text);
    return new ListedAccount(
        Optional.of(hashes.find() ? hashes.group(1) : "")
            .filter(hex -> !hex.equals(HIDDEN))
            .map(PasswordHashes::new),
        text.contains(" REQUIRE SSL "),
        text.contains(" ACCOUNT LOCK "),
        grants);
  }

  /** By grantee, and then by level. */
  private static Map<String, Map<String, Set<String>>> grants(
      Session session, Set<String> grantees) {
    Map<String, Map<String, Set<String>>> grants = new HashMap<>();
    if (grantees.isEmpty()) {
      return grants;
    }
    String which = grantees.stream().map(Sql::literal).collect(Collectors.joining(", "));
    for (String kind : List.of("USER", "SCHEMA", "TABLE")) {
      for (Row row :
          session.query(
              "SELECT * FROM information_schema.%s_PRIVILEGES WHERE GRANTEE IN (%s)"
                  .formatted(kind, which))) {
        Set<String> held =
            grants
                .computeIfAbsent(row.text("GRANTEE"), _ -> new TreeMap<>())
                .computeIfAbsent(level(row), _ -> new TreeSet<>());
        if (!row.text("PRIVILEGE_TYPE").equals("USAGE")) {
          held.add(row.text("PRIVILEGE_TYPE"));
        }
        if (row.text("IS_GRANTABLE").equals("YES")) {
          held.add("GRANT OPTION");
        }
      }
    }
    return grants;
  }

  private static String level(Row row) {
    return row.optional("TABLE_SCHEMA")
        .map(database ->
            row.optional("TABLE_NAME")
                .map(table -> Sql.tableLevel(database, table))
                .orElseGet(() -> Sql.patternLevel(database)))
        .orElse(Sql.GLOBAL_LEVEL);
  }
}
