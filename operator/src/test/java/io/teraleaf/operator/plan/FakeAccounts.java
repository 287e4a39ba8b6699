package io.teraleaf.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.database.Accounts;
import io.teraleaf.operator.database.ListedAccount;
import io.teraleaf.operator.model.PasswordHashes;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules of docs/accounts.md. It fails the test if the operator lacks a privilege. */
final class FakeAccounts {
  private static final Pattern LOGIN =
      Pattern.compile(
          "(CREATE USER IF NOT EXISTS|ALTER USER) '(.+)'@'%' IDENTIFIED WITH \\w+ AS '(\\w+)' REQUIRE (\\w+)( ACCOUNT UNLOCK)? COMMENT '(.*)'");
  private static final Pattern GRANT =
      Pattern.compile("(GRANT|REVOKE IF EXISTS) (.+?) ON (.+) (?:TO|FROM) '(.+)'@'%'");
  private static final Pattern DROP = Pattern.compile("DROP USER IF EXISTS '(.+)'@'%'");

  static final class Account {
    final Map<String, Set<String>> grants = new TreeMap<>();
    PasswordHashes password = PasswordHashes.of("");
    String comment = "";
    boolean requiresTls;
    boolean locked;

    Set<String> on(String level) {
      return grants.computeIfAbsent(level, _ -> new TreeSet<>());
    }
  }

  final Map<String, Account> byName = new TreeMap<>();

  Set<String> ofOperator() {
    return byName.get(Accounts.OPERATOR).on("*.*");
  }

  void execute(String sql, boolean asRoot) {
    if (asRoot) {
      assertThat(sql).as("root's statement").contains("'" + Accounts.OPERATOR + "'@'%'");
    } else {
      assertThat(ofOperator()).contains("CREATE USER");
    }
    Matcher login = LOGIN.matcher(sql);
    Matcher grant = GRANT.matcher(sql);
    Matcher drop = DROP.matcher(sql);
    if (login.matches()) {
      assertThat(byName.containsKey(login.group(2))).isEqualTo(sql.startsWith("ALTER"));
      Account account = byName.computeIfAbsent(login.group(2), _ -> new Account());
      account.password = new PasswordHashes(login.group(3));
      account.requiresTls = login.group(4).equals("SSL");
      account.locked &= login.group(5) == null;
      account.comment = login.group(6);
    } else if (grant.matches()) {
      List<String> privileges = List.of(grant.group(2).split(", "));
      if (!asRoot) {
        assertThat(ofOperator()).contains("GRANT OPTION").containsAll(privileges);
      }
      Set<String> held = byName.get(grant.group(4)).on(grant.group(3));
      if (sql.startsWith("GRANT")) {
        held.addAll(privileges);
      } else {
        privileges.forEach(held::remove);
      }
    } else {
      assertThat(drop.matches()).as(sql).isTrue();
      byName.remove(drop.group(1));
    }
  }

  Accounts listing() {
    Accounts listed = new Accounts(new TreeMap<>(), new HashSet<>());
    byName.forEach((name, account) -> {
      if (account.comment.equals(Accounts.MARK)) {
        listed
            .managed()
            .put(
                name,
                new ListedAccount(
                    Optional.of(account.password),
                    account.requiresTls,
                    account.locked,
                    account.grants));
      } else {
        listed.others().add(name);
      }
    });
    return listed;
  }
}
