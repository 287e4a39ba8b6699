package io.teraleaf.sql.parser;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Password;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.statement.AccountStatement;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the statements about accounts from the parse tree. No password leaves here as text. */
final class AccountBuilder {
  private static final int MAX_COMMENT_LENGTH = 1024;
  private static final Set<String> PLUGINS =
      Set.of("caching_sha2_password", "mysql_native_password");

  /** Those that say what holds anyway. */
  private static final Set<String> POLICIES =
      Set.of(
          "PASSWORD EXPIRE DEFAULT",
          "PASSWORD EXPIRE NEVER",
          "PASSWORD HISTORY DEFAULT",
          "PASSWORD REUSE INTERVAL DEFAULT",
          "PASSWORD REQUIRE CURRENT DEFAULT",
          "PASSWORD REQUIRE CURRENT OPTIONAL");

  private AccountBuilder() {}

  static AccountStatement statement(SqlParser.AccountStatementContext context) {
    return switch (context) {
      case SqlParser.DefineUsersContext define -> define(define);
      case SqlParser.RenameUsersContext rename -> {
        List<Account> from = new ArrayList<>();
        List<Account> to = new ArrayList<>();
        rename
            .accountName()
            .forEach(name -> (from.size() == to.size() ? from : to).add(account(name)));
        yield new AccountStatement.RenameUsers(from, to);
      }
      case SqlParser.DropUsersContext drop ->
          new AccountStatement.DropUsers(accounts(drop.accountNames()), drop.ifExists() != null);
      case SqlParser.SetPasswordContext set ->
          new AccountStatement.SetPassword(
              account(set.accountName()), password(set.STRING().getSymbol()));
      case SqlParser.GrantPrivilegesContext grant -> {
        Level level = level(grant.grantLevel());
        Set<Privilege> privileges = privileges(grant.privileges(), level.kind());
        if (grant.option != null) {
          privileges.add(Privilege.GRANT_OPTION);
        }
        yield new AccountStatement.Grant(privileges, level, accounts(grant.accountNames()));
      }
      case SqlParser.RevokePrivilegesContext revoke -> revoke(revoke);
      case SqlParser.ShowGrantsContext show ->
          new AccountStatement.ShowGrants(
              show.accountName() == null
                  ? AccountStatement.CURRENT_USER
                  : account(show.accountName()));
      case SqlParser.ShowCreateUserContext show ->
          new AccountStatement.ShowCreateUser(account(show.accountName()));
      case SqlParser.ShowPrivilegesContext _ -> new AccountStatement.ShowPrivileges();
      case SqlParser.FlushPrivilegesContext _ -> new AccountStatement.FlushPrivileges();
      default -> throw new AssertionError(context.getClass());
    };
  }

  /** Empty unless the statement is {@code SET PASSWORD = 'text'}. */
  static Optional<StatementNode> ownPassword(SqlParser.SetVariablesContext set) {
    if (set.setItem().size() == 1
        && set.setItem(0) instanceof SqlParser.SetVariableContext item
        && item.getStart().getText().equalsIgnoreCase("PASSWORD")
        && item.expression() != null
        && item.expression().getStart().equals(item.getStop())
        && item.getStop().getType() == SqlParser.STRING) {
      return Optional.of(
          new StatementNode.AboutAccounts(
              new AccountStatement.SetPassword(
                  AccountStatement.CURRENT_USER, password(item.getStop()))));
    }
    return Optional.empty();
  }

  static Account account(SqlParser.NameOrStringContext user, @Nullable Token host) {
    String pattern = host == null ? "" : SqlText.unquote(host.getText().substring(1));
    Account account =
        new Account(Source.name(user), pattern.isEmpty() ? "%" : pattern.toLowerCase(Locale.ROOT));
    if (account.user().length() > Account.MAX_USER_LENGTH
        || account.host().length() > Account.MAX_HOST_LENGTH) {
      throw new SqlException(
          ErrorCode.STRING_TOO_LONG,
          "An account's user name may have %d characters, and its host name %d"
              .formatted(Account.MAX_USER_LENGTH, Account.MAX_HOST_LENGTH));
    }
    return account;
  }

  private static Account account(SqlParser.AccountNameContext name) {
    if (name.user == null) {
      return name.loggedIn == null ? AccountStatement.CURRENT_USER : AccountStatement.LOGGED_IN;
    }
    Account account = account(name.user, name.host);
    if (account.user().isEmpty()) {
      throw SqlException.notSupported("anonymous accounts");
    }
    return account;
  }

  private static List<Account> accounts(SqlParser.AccountNamesContext names) {
    return names.accountName().stream().map(AccountBuilder::account).toList();
  }

  private static Password password(Token string) {
    return Password.of(SqlText.unquote(string.getText()));
  }

  private static AccountStatement define(SqlParser.DefineUsersContext define) {
    List<AccountStatement.Identified> users =
        define.identifiedAccount().stream()
            .map(each ->
                new AccountStatement.Identified(account(each.accountName()), password(each)))
            .toList();
    AccountStatement.Options options = options(define.accountOption());
    return define.create != null
        ? new AccountStatement.CreateUsers(users, options, define.ifNotExists() != null)
        : new AccountStatement.AlterUsers(users, options, define.ifExists() != null);
  }

  private static @Nullable Password password(SqlParser.IdentifiedAccountContext account) {
    if (account.identified == null) {
      return null;
    }
    if (account.plugin != null
        && !PLUGINS.contains(Source.name(account.plugin).toLowerCase(Locale.ROOT))) {
      // It is not named, since WITH may be a slip for BY.
      throw SqlException.notSupported(
          "plugins other than caching_sha2_password and mysql_native_password");
    }
    if (account.hash != null) {
      return Password.ofHashes(SqlText.unquote(account.hash.getText()))
          .orElseThrow(() ->
              new SqlException(
                  ErrorCode.BAD_PASSWORD_HASH,
                  "The password hash is not one that Teraleaf's SHOW CREATE USER gives"));
    }
    if (account.password == null && account.plugin == null) {
      throw new SqlException(ErrorCode.SYNTAX, "IDENTIFIED must be followed by BY or WITH");
    }
    return account.password == null ? Password.EMPTY : password(account.password);
  }

  private static AccountStatement.Options options(List<SqlParser.AccountOptionContext> options) {
    Boolean locked = null;
    Boolean requiresTls = null;
    String comment = null;
    for (SqlParser.AccountOptionContext option : options) {
      if (option.transport != null) {
        requiresTls =
            switch (words(option)) {
              case "REQUIRE SSL" -> true;
              case "REQUIRE NONE" -> false;
              default -> throw SqlException.notSupported("REQUIRE other than SSL or NONE");
            };
      } else if (option.comment != null) {
        comment = SqlText.unquote(option.comment.getText());
      } else if (option.policy == null) {
        locked = option.lock != null;
      } else if (!POLICIES.contains(words(option))) {
        throw SqlException.notSupported("expiry and other policies of passwords");
      }
    }
    if (comment != null && comment.length() > MAX_COMMENT_LENGTH) {
      throw new SqlException(
          ErrorCode.STRING_TOO_LONG,
          "An account's comment may have " + MAX_COMMENT_LENGTH + " characters");
    }
    return new AccountStatement.Options(locked, requiresTls, comment);
  }

  private static AccountStatement revoke(SqlParser.RevokePrivilegesContext revoke) {
    List<Account> accounts = accounts(revoke.accountNames());
    var leniency = new AccountStatement.Leniency(revoke.ifExists() != null, revoke.ignore != null);
    boolean all =
        revoke.privileges().privilege().stream()
            .map(AccountBuilder::words)
            .anyMatch(AccountBuilder::isAll);
    Level level = revoke.grantLevel() == null ? Level.GLOBAL : level(revoke.grantLevel());
    if (all && level.equals(Level.GLOBAL)) {
      return new AccountStatement.RevokeAll(accounts, leniency);
    }
    if (revoke.grantLevel() == null) {
      throw SqlException.notSupported("roles");
    }
    return new AccountStatement.Revoke(
        privileges(revoke.privileges(), level.kind()), level, accounts, leniency);
  }

  private static Level level(SqlParser.GrantLevelContext level) {
    if (level.tableName() == null) {
      return level.global != null
          ? Level.GLOBAL
          : Level.ofDatabase(level.database == null ? "" : named(Source.name(level.database)));
    }
    TableNode table = Source.table(level.tableName());
    String database = table.database() == null ? "" : named(table.database());
    return level.procedure == null
        ? Level.ofTable(database, table.name())
        : Level.ofProcedure(database, table.name());
  }

  private static String named(String database) {
    if (database.isEmpty()) {
      throw new SqlException(ErrorCode.BAD_DATABASE_NAME, "Incorrect database name ''");
    }
    return database;
  }

  private static Set<Privilege> privileges(SqlParser.PrivilegesContext list, Level.Kind kind) {
    Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
    for (SqlParser.PrivilegeContext each : list.privilege()) {
      String name = words(each);
      if (isAll(name)) {
        privileges.addAll(Privilege.allAt(kind));
      } else if (!name.equals("USAGE")) {
        privileges.add(privilege(name, kind));
      }
    }
    return privileges;
  }

  private static boolean isAll(String name) {
    return name.equals("ALL") || name.equals("ALL PRIVILEGES");
  }

  private static Privilege privilege(String name, Level.Kind kind) {
    Privilege privilege =
        Privilege.named(name)
            .orElseThrow(() ->
                SqlException.notSupported(
                    "the privilege " + SqlText.excerpt(name, 0, name.length(), 64)));
    if (!privilege.appliesTo(kind)) {
      throw new SqlException(
          privilege.isAdministrative()
              ? ErrorCode.BAD_PRIVILEGE_LEVEL
              : kind == Level.Kind.DATABASE ? ErrorCode.WRONG_USAGE : ErrorCode.BAD_GRANT_FOR_TABLE,
          "%s is not a privilege on a %s".formatted(name, kind.name().toLowerCase(Locale.ROOT)));
    }
    return privilege;
  }

  private static String words(ParserRuleContext part) {
    return part.children.stream()
        .map(word -> word.getText().toUpperCase(Locale.ROOT))
        .collect(Collectors.joining(" "));
  }
}
