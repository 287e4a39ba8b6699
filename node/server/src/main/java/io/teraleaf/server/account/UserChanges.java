package io.teraleaf.server.account;

import io.teraleaf.core.access.Grants;
import io.teraleaf.core.access.HostPattern;
import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Password;
import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.Account;
import io.teraleaf.sql.statement.AccountStatement;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The next version of the accounts, while one statement makes it. A failure discards it whole. */
public final class UserChanges {
  private final Map<Account, User> users;
  private final Warnings warnings;
  private long nextId;

  private UserChanges(Users base, Warnings warnings) {
    users = new HashMap<>(base.stored());
    nextId = base.nextId();
    this.warnings = warnings;
  }

  public static Users after(Users base, AccountStatement.Change change, Warnings warnings) {
    UserChanges changes = new UserChanges(base, warnings);
    changes.make(change);
    return Users.of(changes.nextId, changes.users.values());
  }

  private void make(AccountStatement.Change change) {
    switch (change) {
      case AccountStatement.CreateUsers create ->
          create.users().forEach(user -> create(user, create));
      case AccountStatement.AlterUsers alter -> {
        for (AccountStatement.Identified user : alter.users()) {
          existing("ALTER USER", user.account(), alter.ifExists())
              .ifPresent(old ->
                  put(old.withSettings(alter.options().over(old.settings(), user.password()))));
        }
      }
      case AccountStatement.SetPassword(Account account, Password password) -> {
        User old =
            find("SET PASSWORD", account)
                .orElseThrow(() -> new SqlException(ErrorCode.NO_SUCH_ACCOUNT, missing(account)));
        put(old.withSettings(AccountStatement.Options.NONE.over(old.settings(), password)));
      }
      case AccountStatement.RenameUsers(var from, var to) ->
          IntStream.range(0, from.size()).forEach(index -> rename(from.get(index), to.get(index)));
      case AccountStatement.DropUsers(var accounts, boolean ifExists) ->
          accounts.forEach(account ->
              existing("DROP USER", account, ifExists).ifPresent(_ -> users.remove(account)));
      case AccountStatement.Grant grant ->
          grant.accounts().forEach(account -> grant(grant, account));
      case AccountStatement.Revoke revoke ->
          revoke.accounts().forEach(account -> revoke(revoke, account));
      case AccountStatement.RevokeAll(var accounts, var leniency) -> {
        for (Account account : accounts) {
          holder(account, leniency, ErrorCode.CANNOT_REVOKE_ALL)
              .ifPresent(user -> put(user.withGrants(Grants.NONE)));
        }
      }
      case AccountStatement.FlushPrivileges _ -> {}
    }
  }

  private void create(AccountStatement.Identified user, AccountStatement.CreateUsers create) {
    Account account = user.account();
    if (create.ifNotExists() && (Users.isRoot(account.user()) || users.containsKey(account))) {
      warnings.note(ErrorCode.ACCOUNT_EXISTS, "Account " + account.quoted() + " already exists");
      return;
    }
    requireFree("CREATE USER", account);
    put(
        new User(
            nextId++,
            account,
            create.options().over(User.Settings.DEFAULT, user.password()),
            Grants.NONE));
  }

  private void rename(Account from, Account to) {
    User user = existing("RENAME USER", from, false).orElseThrow();
    requireFree("RENAME USER", to);
    users.remove(from);
    put(user.withAccount(to));
  }

  private void requireFree(String operation, Account account) {
    if (find(operation, account).isPresent()) {
      throw failed(operation, account, "it already exists");
    }
    if (HostPattern.matchesNothing(account.host())) {
      warnings.warn(
          ErrorCode.HOST_NAME_NOT_RESOLVED,
          "Nobody can log in as %s: a host must be localhost, an address, a network or a pattern of addresses"
              .formatted(account.quoted()));
    }
  }

  private void grant(AccountStatement.Grant grant, Account account) {
    if (Users.isRoot(account.user())) {
      return;
    }
    User user =
        find("GRANT", account)
            .orElseThrow(() ->
                new SqlException(
                    ErrorCode.GRANT_CREATES_NO_ACCOUNT,
                    missing(account) + ", and GRANT creates none"));
    put(user.withGrants(user.grants().with(grant.level(), grant.privileges())));
  }

  private void revoke(AccountStatement.Revoke revoke, Account account) {
    User user = holder(account, revoke.leniency(), ErrorCode.NO_SUCH_GRANT).orElse(null);
    if (user == null) {
      return;
    }
    Level level = revoke.level();
    if (!level.equals(Level.GLOBAL)
        && Collections.disjoint(user.grants().at(level), revoke.privileges())) {
      SqlException failure = noSuchGrant(account, level);
      if (!revoke.leniency().missingGrant()) {
        throw failure;
      }
      warnings.warn(failure.code(), failure.getMessage());
    }
    put(user.withGrants(user.grants().without(level, revoke.privileges())));
  }

  public static SqlException noSuchGrant(Account account, Level level) {
    String message =
        "There is no such grant defined for user '%s' on host '%s'"
            .formatted(account.user(), account.host());
    return switch (level.kind()) {
      case GLOBAL, DATABASE -> new SqlException(ErrorCode.NO_SUCH_GRANT, message);
      case TABLE ->
          new SqlException(
              ErrorCode.NO_SUCH_TABLE_GRANT, message + " on table '" + level.name() + "'");
      case PROCEDURE ->
          new SqlException(
              ErrorCode.NO_SUCH_PROCEDURE_GRANT, message + " on routine '" + level.name() + "'");
    };
  }

  private Optional<User> holder(
      Account account, AccountStatement.Leniency leniency, ErrorCode code) {
    Optional<User> user = find("REVOKE", account);
    if (user.isEmpty()) {
      if (!leniency.missingAccount()) {
        throw new SqlException(code, missing(account));
      }
      warnings.warn(ErrorCode.ACCOUNT_MISSING, missing(account));
    }
    return user;
  }

  private Optional<User> existing(String operation, Account account, boolean ifExists) {
    Optional<User> user = find(operation, account);
    if (user.isEmpty()) {
      if (!ifExists) {
        throw failed(operation, account, "it does not exist");
      }
      warnings.note(ErrorCode.ACCOUNT_MISSING, missing(account));
    }
    return user;
  }

  private Optional<User> find(String operation, Account account) {
    if (Users.isRoot(account.user())) {
      throw failed(
          operation, account, "root is built in, and TERALEAF_ROOT_PASSWORD sets its password");
    }
    return Optional.ofNullable(users.get(account));
  }

  private void put(User user) {
    users.put(user.account(), user);
  }

  private static String missing(Account account) {
    return "Account " + account.quoted() + " does not exist";
  }

  public static SqlException failed(String operation, Account account, String reason) {
    return new SqlException(
        ErrorCode.ACCOUNT_OPERATION_FAILED,
        "Operation %s failed for %s: %s".formatted(operation, account.quoted(), reason));
  }
}
