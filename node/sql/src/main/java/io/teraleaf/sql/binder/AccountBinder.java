package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Password;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.statement.AccountStatement;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Binds the statements about accounts, and checks who may run them. */
final class AccountBinder {
  private static final Need MANAGING = Need.global(Privilege.CREATE_USER);

  private final BindingContext context;
  private final User user;

  AccountBinder(BindingContext context) {
    this.context = context;
    user = context.session().user();
  }

  AccountStatement bind(AccountStatement statement) {
    context.serveOnce();
    return switch (statement) {
      case AccountStatement.CreateUsers(var users, var options, boolean ifNotExists) -> {
        user.require(MANAGING);
        yield new AccountStatement.CreateUsers(identified(users), options, ifNotExists);
      }
      case AccountStatement.AlterUsers(var users, var options, boolean ifExists) -> {
        if (!options.equals(AccountStatement.Options.NONE)) {
          user.require(MANAGING);
        }
        users.forEach(each -> ownOrManaged(each.account()));
        yield new AccountStatement.AlterUsers(identified(users), options, ifExists);
      }
      case AccountStatement.SetPassword(Account account, Password password) -> {
        ownOrManaged(account);
        yield new AccountStatement.SetPassword(resolve(account), password);
      }
      case AccountStatement.RenameUsers(var from, var to) -> {
        user.require(MANAGING);
        yield new AccountStatement.RenameUsers(resolve(from), resolve(to));
      }
      case AccountStatement.DropUsers(var accounts, boolean ifExists) -> {
        user.require(MANAGING);
        yield new AccountStatement.DropUsers(resolve(accounts), ifExists);
      }
      case AccountStatement.Grant(var privileges, Level written, var accounts) -> {
        Level level = grantable(privileges, written);
        requireSubject(privileges, level);
        yield new AccountStatement.Grant(privileges, level, resolve(accounts));
      }
      case AccountStatement.Revoke(var privileges, Level level, var accounts, var leniency) ->
          new AccountStatement.Revoke(
              privileges, grantable(privileges, level), resolve(accounts), leniency);
      case AccountStatement.RevokeAll(var accounts, var leniency) -> {
        user.require(MANAGING);
        yield new AccountStatement.RevokeAll(resolve(accounts), leniency);
      }
      case AccountStatement.FlushPrivileges _ -> {
        user.require(Need.global(Privilege.RELOAD));
        yield statement;
      }
      case AccountStatement.ShowGrants(Account account) ->
          new AccountStatement.ShowGrants(visible(account));
      case AccountStatement.ShowCreateUser(Account account) ->
          new AccountStatement.ShowCreateUser(visible(account));
      case AccountStatement.ShowPrivileges _ -> statement;
    };
  }

  private void ownOrManaged(Account account) {
    if (!resolve(account).equals(user.account())) {
      user.require(MANAGING);
    }
  }

  private Account visible(Account account) {
    if (!user.seesAllAccounts()) {
      ownOrManaged(account);
    }
    return resolve(account);
  }

  private Account resolve(Account account) {
    if (account.equals(AccountStatement.LOGGED_IN)) {
      return context.session().loggedIn().account();
    }
    return account.equals(AccountStatement.CURRENT_USER) ? user.account() : account;
  }

  private List<Account> resolve(List<Account> accounts) {
    return accounts.stream().map(this::resolve).toList();
  }

  private List<AccountStatement.Identified> identified(List<AccountStatement.Identified> users) {
    return users.stream()
        .map(each -> new AccountStatement.Identified(resolve(each.account()), each.password()))
        .toList();
  }

  /** The level with its database, if the user may pass these privileges on there. */
  private Level grantable(Set<Privilege> privileges, Level written) {
    Level level = written.equals(Level.GLOBAL) ? written : resolve(written);
    Set<Privilege> held = user.grants().throughout(level);
    if (!held.contains(Privilege.GRANT_OPTION)) {
      throw Need.of(Privilege.GRANT_OPTION, level).deniedTo(user.account());
    }
    for (Privilege privilege : privileges) {
      if (!held.contains(privilege)) {
        throw Need.of(privilege, level).deniedTo(user.account());
      }
    }
    return level;
  }

  private Level resolve(Level written) {
    boolean current = written.database().isEmpty();
    String database = context.writableDatabaseName(current ? null : written.database());
    String _ = Identifiers.checkDatabase(database.replaceAll("\\\\(.)", "$1"));
    if (written.kind() != Level.Kind.DATABASE) {
      return new Level(written.kind(), database, Identifiers.checkTable(written.name()));
    }
    return Level.ofDatabase(current ? database.replaceAll("[\\\\%_]", "\\\\$0") : database);
  }

  /** A table may be granted before it exists only to those who may create it. */
  private void requireSubject(Set<Privilege> privileges, Level level) {
    SessionView session = context.session();
    StoredObjects objects = session.objects(level.database());
    if (level.kind() == Level.Kind.PROCEDURE && objects.procedure(level.name()).isEmpty()) {
      throw ProcedureSchema.missing(level.database(), level.name());
    }
    if (level.kind() == Level.Kind.TABLE
        && Collections.disjoint(privileges, List.of(Privilege.CREATE, Privilege.CREATE_VIEW))
        && session.table(level.database(), level.name()).isEmpty()
        && objects.view(level.name()).isEmpty()) {
      throw new SqlException(
          ErrorCode.NO_SUCH_TABLE,
          "Table '" + level.database() + "." + level.name() + "' doesn't exist");
    }
  }
}
