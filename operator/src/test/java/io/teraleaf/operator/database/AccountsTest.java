package io.teraleaf.operator.database;

import static io.teraleaf.operator.run.FakeSession.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.model.PasswordHashes;
import io.teraleaf.operator.run.FakeSession;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AccountsTest {
  /** As a node shows the password {@code pé'w}. */
  private static final String HASHES =
      "5c5878d648261428f357efeac31fb9084900d792b2540c50948c48a9973a4a18287977c6a228cdc04586a811a1933c9ec6174ae9";

  private static Accounts read(String hashes) {
    String grantee = "'app'@'%'";
    Map<String, List<Row>> answers =
        Map.of(
            "USER_ATTRIBUTES",
            List.of(
                row("USER", "root"),
                row(
                    "USER",
                    "app",
                    "ATTRIBUTE",
                    "{\"comment\": \"Managed through the TeraleafCluster\"}")),
            "USER_PRIVILEGES",
            List.of(row("GRANTEE", grantee, "PRIVILEGE_TYPE", "USAGE", "IS_GRANTABLE", "NO")),
            "SCHEMA_PRIVILEGES",
            List.of(
                row(
                    "GRANTEE",
                    grantee,
                    "TABLE_SCHEMA",
                    "a\\_b",
                    "PRIVILEGE_TYPE",
                    "SELECT",
                    "IS_GRANTABLE",
                    "YES")),
            "TABLE_PRIVILEGES",
            List.of(
                row(
                    "GRANTEE",
                    grantee,
                    "TABLE_SCHEMA",
                    "a_b",
                    "TABLE_NAME",
                    "t",
                    "PRIVILEGE_TYPE",
                    "DROP")),
            "SHOW CREATE USER",
            List.of(
                row(
                    "TEXT",
                    "CREATE USER `app`@`%` IDENTIFIED WITH 'caching_sha2_password' AS '"
                        + hashes
                        + "' REQUIRE SSL ACCOUNT UNLOCK")));
    return Accounts.read(
        new FakeSession(sql ->
            answers.get(answers.keySet().stream().filter(sql::contains).findAny().orElseThrow())));
  }

  @Test
  void anAccountReadsBackAsTheOperatorSpellsIt() {
    var app =
        new ListedAccount(
            Optional.of(PasswordHashes.of("pé'w")),
            true,
            false,
            Map.of(
                Sql.GLOBAL_LEVEL,
                Set.of(),
                Sql.databaseLevel("a_b"),
                Set.of("SELECT", "GRANT OPTION"),
                Sql.tableLevel("a_b", "t"),
                Set.of("DROP")));
    assertThat(read(HASHES)).isEqualTo(new Accounts(Map.of("app", app), Set.of("root")));
  }

  @Test
  void aHiddenPasswordIsUnknownAndNotWrong() {
    assertThat(read("<secret>").managed().get("app").password()).isEmpty();
  }
}
