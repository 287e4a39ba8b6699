package io.teraleaf.operator.plan;

import io.teraleaf.operator.database.Accounts;
import io.teraleaf.operator.database.ListedAccount;
import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.model.PasswordHashes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What an account is to be.
 *
 * @param password without one the account is not made, and only its grants are kept right
 * @param grants as in {@link ListedAccount}
 */
record WantedAccount(
    String name,
    Optional<PasswordHashes> password,
    boolean requiresTls,
    Map<String, Set<String>> grants) {

  /** One statement, and what events say of it. */
  record Edit(String sql, String message) {}

  /** What is to be done now, in order. More may follow once the account is a managed one. */
  List<Edit> edits(Accounts accounts) {
    ListedAccount listed = accounts.managed().get(name);
    List<Edit> edits = new ArrayList<>();
    password
        .filter(hashes -> !hasLogin(listed, hashes))
        .ifPresent(
            hashes -> edits.add(login(listed != null || accounts.others().contains(name), hashes)));
    if (listed != null) {
      surplus(listed.grants(), grants)
          .forEach((level, privileges) -> edits.add(revoke(privileges, level)));
      surplus(grants, listed.grants())
          .forEach((level, privileges) -> edits.add(grant(privileges, level)));
    }
    return edits;
  }

  /** A person may lock a user out. The operator cannot do without its own account. */
  private boolean mustBeUnlocked() {
    return name.equals(Accounts.OPERATOR);
  }

  private boolean hasLogin(@Nullable ListedAccount listed, PasswordHashes hashes) {
    return listed != null
        && listed.password().map(hashes::equals).orElse(true)
        && listed.requiresTls() == requiresTls
        && !(listed.locked() && mustBeUnlocked());
  }

  private Edit login(boolean exists, PasswordHashes hashes) {
    return new Edit(
        "%s %s IDENTIFIED WITH caching_sha2_password AS %s REQUIRE %s%s COMMENT %s"
            .formatted(
                exists ? "ALTER USER" : "CREATE USER IF NOT EXISTS",
                Sql.account(name),
                Sql.literal(hashes.hex()),
                requiresTls ? "SSL" : "NONE",
                mustBeUnlocked() ? " ACCOUNT UNLOCK" : "",
                Sql.literal(Accounts.MARK)),
        (exists ? "Setting the login of user '%s'" : "Creating user '%s'").formatted(name));
  }

  private Edit revoke(String privileges, String level) {
    return new Edit(
        "REVOKE IF EXISTS %s ON %s FROM %s".formatted(privileges, level, Sql.account(name)),
        "Revoking %s on %s from user '%s'".formatted(privileges, level, name));
  }

  private Edit grant(String privileges, String level) {
    return new Edit(
        "GRANT %s ON %s TO %s".formatted(privileges, level, Sql.account(name)),
        "Granting %s on %s to user '%s'".formatted(privileges, level, name));
  }

  /** By level, the list of privileges that only the first has. */
  private static Map<String, String> surplus(
      Map<String, Set<String>> first, Map<String, Set<String>> second) {
    Map<String, String> surplus = new TreeMap<>();
    first.forEach((level, privileges) -> {
      Set<String> rest = new TreeSet<>(privileges);
      rest.removeAll(second.getOrDefault(level, Set.of()));
      if (!rest.isEmpty()) {
        surplus.put(level, String.join(", ", rest));
      }
    });
    return surplus;
  }
}
