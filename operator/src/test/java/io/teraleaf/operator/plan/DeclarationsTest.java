package io.teraleaf.operator.plan;

import static io.teraleaf.operator.plan.FakeCluster.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.database.Accounts;
import io.teraleaf.operator.model.PasswordHashes;
import io.teraleaf.operator.plan.FakeAccounts.Account;
import io.teraleaf.operator.report.Finding;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationsTest {
  private static final Set<String> BASE =
      Set.of("BACKUP_ADMIN", "CLUSTER_ADMIN", "CREATE", "INDEX", "INSERT", "SELECT");
  private static final String APP =
      "{name: app, secretName: a, grants: [{database: shop, privileges: [SELECT, UPDATE]}]}";

  private final FakeCluster cluster = new FakeCluster("");
  private final FakeAccounts accounts = cluster.database.accounts;

  DeclarationsTest() {
    cluster.setPassword("app", "first");
  }

  private void settleOn(String spec) {
    cluster.edit(spec);
    cluster.settle();
  }

  private Account app() {
    return accounts.byName.get("app");
  }

  private List<String> declared() {
    return cluster.steps.stream()
        .filter(Step.Declare.class::isInstance)
        .map(step -> ((Step.Declare) step).sql())
        .toList();
  }

  @Test
  void aNewClusterIsReadyOnlyWithItsUsersAndDatabasesAndIsThenLeftAlone() {
    cluster.edit("copies: 1, databases: [{name: shop, partitions: 6}], users: [" + APP + "]");
    cluster.until(_ -> cluster.assessment().ready().holds());
    assertThat(declared()).contains("CREATE DATABASE `shop` PARTITIONS 6 REPLICAS 1").hasSize(3);
    assertThat(app().on("`shop`.*")).containsExactly("SELECT", "UPDATE");
    cluster.settle();
    cluster.steps.clear();
    cluster.reapply();
    cluster.settle();
    assertThat(cluster.steps)
        .noneMatch(step -> step instanceof Step.Declare || step instanceof Step.MendAccount);
  }

  @Test
  void theOperatorHoldsOnlyWhatTheSpecCallsFor() {
    cluster.settle();
    assertThat(accounts.ofOperator()).isEqualTo(BASE);
    settleOn("users: [" + APP + "]");
    assertThat(accounts.ofOperator())
        .filteredOn(privilege -> !BASE.contains(privilege))
        .containsExactly("CREATE USER", "GRANT OPTION", "UPDATE");
    settleOn("users: []");
    assertThat(accounts.ofOperator()).isEqualTo(BASE);
  }

  @Test
  void itsAccountIsMendedWhateverWasDoneToIt() {
    cluster.settle();
    List<Consumer<Account>> harms =
        List.of(
            _ -> accounts.byName.clear(),
            own -> own.locked = true,
            own -> own.requiresTls = true,
            own -> own.comment = "mine",
            own -> own.password = PasswordHashes.of("other"),
            own -> own.on("*.*").remove("CLUSTER_ADMIN"),
            own -> own.on("*.*").add("SUPER"));
    for (Consumer<Account> harm : harms) {
      Account before = accounts.byName.get(Accounts.OPERATOR);
      PasswordHashes password = before.password;
      harm.accept(before);
      cluster.settle();
      Account after = accounts.byName.get(Accounts.OPERATOR);
      assertThat(List.of(after.password, after.locked, after.requiresTls, after.comment))
          .isEqualTo(List.of(password, false, false, Accounts.MARK));
      assertThat(accounts.ofOperator()).isEqualTo(BASE);
    }
  }

  @Test
  void aFailureToMendItKeepsNoPodFromReturning() {
    cluster.settle();
    accounts.byName.clear();
    cluster.refused = Step.MendAccount.class::isInstance;
    cluster.steps.clear();
    cluster.evict(leaf(0));
    cluster.run(20);
    assertThat(cluster.steps).contains(new Step.CreatePod(leaf(0), false));
    assertThat(cluster.assessment().degraded().reason()).isEqualTo("Refused");
  }

  @Test
  void aNewPasswordIsSetEvenWhileALeafIsDownAndALockStays() {
    settleOn("users: [" + APP + "]");
    app().locked = true;
    cluster.recovering.add(leaf(0));
    cluster.crash(leaf(0));
    cluster.setPassword("app", "second");
    cluster.run(3);
    assertThat(app().password).isEqualTo(PasswordHashes.of("second"));
    assertThat(app().locked).isTrue();
    assertThat(cluster.steps.toString()).doesNotContain("second");
  }

  @Test
  void whatIsTakenOutDropsUsersOfTheSpecButNoOthersAndNoDatabase() {
    accounts.byName.put("handmade", new Account());
    settleOn("databases: [{name: shop}], users: [" + APP + "]");
    cluster.steps.clear();
    settleOn("databases: [], users: []");
    assertThat(declared()).containsExactly("DROP USER IF EXISTS 'app'@'%'");
    assertThat(accounts.byName).containsOnlyKeys("handmade", Accounts.OPERATOR);
  }

  @Test
  void anAccountThatExistsIsTakenOverAndLosesWhatTheSpecDoesNotGive() {
    accounts.byName.put("app", new Account());
    app().on("*.*").add("SUPER");
    app().on("`shop`.*").addAll(List.of("SELECT", "DROP", "GRANT OPTION"));
    settleOn("users: [" + APP + "]");
    assertThat(app().password).isEqualTo(PasswordHashes.of("first"));
    assertThat(app().on("*.*")).isEmpty();
    assertThat(app().on("`shop`.*")).containsExactly("SELECT", "UPDATE");
    assertThat(accounts.ofOperator()).doesNotContain("SUPER", "DROP");
  }

  @Test
  void namesStayNames() {
    settleOn(
        """
        databases: [{name: "a`; DROP DATABASE `b"}],
        users: [{name: app, secretName: a, grants: [
          {database: "a_%\\\\`", privileges: [DELETE]}, {database: a_b, table: "t`'", privileges: [ALL]}]}]
        """);
    assertThat(declared())
        .contains(
            "CREATE DATABASE `a``; DROP DATABASE ``b`",
            "GRANT DELETE ON `a\\_\\%\\\\```.* TO 'app'@'%'");
    assertThat(app().on("`a_b`.`t``'`"))
        .contains("ALTER")
        .doesNotContain("EXECUTE", "GRANT OPTION");
  }

  @Test
  void aRestoreGoesFirst() {
    cluster.restoring = true;
    settleOn("databases: [{name: shop}, {name: fresh}], users: [" + APP + "]");
    assertThat(declared()).isEmpty();
    cluster.database.create(2);
    cluster.restoring = false;
    cluster.settle();
    assertThat(declared())
        .contains("CREATE DATABASE `fresh`")
        .noneMatch(sql -> sql.endsWith("`shop`"));
  }

  @Test
  void aRefusedGrantHoldsUpNothingElse() {
    cluster.settle();
    cluster.refused = step -> step.toString().contains("GRANT SELECT, UPDATE");
    cluster.edit("image: v2, databases: [{name: shop}], users: [" + APP + "]");
    cluster.until(plan -> plan.step() == Step.Idle.REST);
    assertThat(declared()).contains("CREATE DATABASE `shop`");
    assertThat(cluster.stopped()).hasSize(3);
    assertThat(cluster.assessment().degraded().reason()).isEqualTo("Refused");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {name: root, secretName: a}                                                    | is reserved
          {name: teraleaf_operator, secretName: a}                                       | is reserved
          {name: x, secretName: a}, {name: x, secretName: b}                             | more than once
          {name: x, secretName: a, grants: [{database: '*', table: t, privileges: [ALL]}]} | names no database
          {name: x, secretName: a, secretKey: k}                                         | Secret a with a key 'k'
          """)
  void aFaultyUserIsExplainedAndTheOthersAreMade(String entries, String why) {
    cluster.edit("users: [" + entries + ", " + APP + "]");
    cluster.until(plan -> plan.step() == Step.Idle.REST);
    Finding degraded = cluster.assessment().degraded();
    assertThat(degraded.reason()).isEqualTo("BadUser");
    assertThat(degraded.message()).contains(why);
    assertThat(accounts.byName).containsOnlyKeys("app", Accounts.OPERATOR);
  }

  @Test
  void aUserWhoseSecretIsGoneKeepsItsPasswordAndFollowsItsGrants() {
    settleOn("users: [" + APP + "]");
    cluster.setPassword("app", null);
    cluster.edit("users: [{name: app, secretName: a}]");
    cluster.until(plan -> plan.step() == Step.Idle.REST);
    assertThat(app().password).isEqualTo(PasswordHashes.of("first"));
    assertThat(app().on("`shop`.*")).isEmpty();
  }
}
