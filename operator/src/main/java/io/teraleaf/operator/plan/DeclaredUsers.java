package io.teraleaf.operator.plan;

import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.crds.cluster.DeclaredUser;
import io.teraleaf.crds.cluster.DeclaredUser.Grant;
import io.teraleaf.crds.cluster.Privilege.Level;
import io.teraleaf.operator.database.Accounts;
import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.model.Passwords;
import io.teraleaf.operator.report.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads {@code spec.users}. A fault in one entry holds up no other. */
public record DeclaredUsers(ClusterSpec spec, Passwords passwords) {
  public List<Finding> problems() {
    return spec.users().stream()
        .flatMap(user ->
            mistake(user)
                .or(() -> lack(user))
                .map(why -> Finding.yes("BadUser", "User '" + user.name() + "' " + why))
                .stream())
        .toList();
  }

  List<WantedAccount> accounts() {
    return spec.users().stream()
        .filter(user -> mistake(user).isEmpty())
        .map(user ->
            new WantedAccount(
                user.name(),
                Optional.ofNullable(passwords.users().get(user.name())),
                user.requireTls(),
                grants(user)))
        .toList();
  }

  Stream<DeclaredUser> named(String name) {
    return spec.users().stream().filter(user -> user.name().equals(name));
  }

  /** Why the entry means nothing clear, so that its account is left as it is. */
  private Optional<String> mistake(DeclaredUser user) {
    if (Set.of(Accounts.ROOT, Accounts.OPERATOR).contains(user.name())) {
      return Optional.of("cannot be declared, as that name is reserved");
    }
    if (named(user.name()).count() > 1) {
      return Optional.of("is declared more than once");
    }
    return user.grants().stream()
        .filter(grant -> grant.table() != null && grant.database().equals(Grant.ALL_DATABASES))
        .findFirst()
        .map(grant -> "has a grant on table '" + grant.table() + "' that names no database");
  }

  private Optional<String> lack(DeclaredUser user) {
    if (!passwords.users().containsKey(user.name())) {
      return Optional.of(
          "needs a Secret %s with a key '%s' that is not empty and has no line end or other control character"
              .formatted(user.secretName(), user.secretKey()));
    }
    return Optional.of("cannot log in, as it has requireTls and the cluster has no clientTls")
        .filter(_ -> user.requireTls() && spec.clientTls() == null);
  }

  private static Map<String, Set<String>> grants(DeclaredUser user) {
    Map<String, Set<String>> grants = new TreeMap<>();
    for (Grant grant : user.grants()) {
      String table = grant.table();
      if (table != null) {
        add(grants, Sql.tableLevel(grant.database(), table), Level.TABLE, grant);
      } else if (grant.database().equals(Grant.ALL_DATABASES)) {
        add(grants, Sql.GLOBAL_LEVEL, Level.GLOBAL, grant);
      } else {
        add(grants, Sql.databaseLevel(grant.database()), Level.DATABASE, grant);
      }
    }
    return grants;
  }

  private static void add(Map<String, Set<String>> grants, String level, Level kind, Grant grant) {
    Set<String> names = grants.computeIfAbsent(level, _ -> new TreeSet<>());
    grant.privileges().stream().flatMap(privilege -> privilege.namesAt(kind)).forEach(names::add);
  }
}
