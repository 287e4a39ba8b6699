package io.teraleaf.operator.plan;

import io.teraleaf.crds.cluster.DeclaredDatabase;
import io.teraleaf.operator.database.Accounts;
import io.teraleaf.operator.database.Listing;
import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.model.Passwords;
import io.teraleaf.operator.plan.WantedAccount.Edit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The steps toward the operator's own account, and the users and databases of the spec. A step that
 * is refused does not hold up the others.
 */
final class Declarations {
  private static final String MENDING = "MendingAccount";
  private static final String DECLARING = "Declaring";
  static final Set<String> REASONS = Set.of(MENDING, DECLARING);

  /** For the cluster's upkeep, backups and restores, index builds, and OPTIMIZE TABLE. */
  private static final Set<String> OWN_PRIVILEGES =
      Set.of("CLUSTER_ADMIN", "BACKUP_ADMIN", "CREATE", "INDEX", "SELECT", "INSERT");

  private final Observation seen;
  private final Listing listing;
  private final Passwords passwords;
  private final DeclaredUsers users;

  Declarations(Observation seen, Listing listing, Passwords passwords) {
    this.seen = seen;
    this.listing = listing;
    this.passwords = passwords;
    users = new DeclaredUsers(seen.spec(), passwords);
  }

  Optional<Plan> ownAccount() {
    return first(
        ownEdits().stream()
            .map(edit -> new Plan(new Step.MendAccount(edit.sql()), MENDING, edit.message())));
  }

  Optional<Plan> users() {
    Stream<Edit> drops =
        managedUsers()
            .filter(name -> users.named(name).findAny().isEmpty())
            .map(name ->
                new Edit(
                    "DROP USER IF EXISTS " + Sql.account(name), "Dropping user '" + name + "'"));
    return declare(
        Stream.concat(
            drops,
            users.accounts().stream().flatMap(user -> user.edits(listing.accounts()).stream())));
  }

  /** None is ever dropped or changed. */
  Optional<Plan> databases() {
    return declare(
        seen.spec().databases().stream()
            .filter(wanted ->
                listing.firstDatabase(listed -> listed.name().equals(wanted.name())).isEmpty())
            .map(this::create));
  }

  private Edit create(DeclaredDatabase database) {
    Integer copies = seen.spec().copies();
    return new Edit(
        "CREATE DATABASE "
            + Sql.identifier(database.name())
            + (database.partitions() == null ? "" : " PARTITIONS " + database.partitions())
            + (copies == null ? "" : " REPLICAS " + copies),
        "Creating database '" + database.name() + "'");
  }

  /** A restore goes first, or it would find the names of its databases taken. */
  private Optional<Plan> declare(Stream<Edit> edits) {
    return seen.restoring() || !ownEdits().isEmpty()
        ? Optional.empty()
        : first(
            edits.map(edit -> new Plan(new Step.Declare(edit.sql()), DECLARING, edit.message())));
  }

  private Optional<Plan> first(Stream<Plan> plans) {
    return plans.filter(plan -> !seen.refusals().containsKey(plan.step())).findFirst();
  }

  /** Only one who holds a privilege can grant or revoke it. */
  private List<Edit> ownEdits() {
    Set<String> needed = new TreeSet<>(OWN_PRIVILEGES);
    Stream.concat(
            users.accounts().stream().map(WantedAccount::grants),
            listing.accounts().managed().entrySet().stream()
                .filter(account -> !account.getKey().equals(Accounts.OPERATOR))
                .map(account -> account.getValue().grants()))
        .forEach(grants -> {
          needed.addAll(List.of("CREATE USER", "GRANT OPTION"));
          grants.values().forEach(needed::addAll);
        });
    return new WantedAccount(
            Accounts.OPERATOR,
            Optional.of(passwords.operator()),
            false,
            Map.of(Sql.GLOBAL_LEVEL, needed))
        .edits(listing.accounts());
  }

  private Stream<String> managedUsers() {
    return listing.accounts().managed().keySet().stream()
        .filter(name -> !name.equals(Accounts.OPERATOR));
  }
}
