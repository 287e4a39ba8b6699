package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.server.account.UserChanges;
import io.teraleaf.sql.describe.AccountText;
import io.teraleaf.sql.statement.AccountStatement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements about accounts. Each that changes them first commits the open transaction. */
final class AccountStatements {
  private final Aggregator aggregator;
  private final SessionState state;
  private final SessionTransaction transaction;

  AccountStatements(Aggregator aggregator, SessionState state, SessionTransaction transaction) {
    this.aggregator = aggregator;
    this.state = state;
    this.transaction = transaction;
  }

  void change(AccountStatement.Change change, Warnings warnings) {
    transaction.commitBeforeDefinition();
    aggregator.change(catalog -> {
      warnings.clear();
      Users next = UserChanges.after(catalog.users(), change, warnings);
      return next.equals(catalog.users()) ? List.of() : List.of(new CatalogChange.SetUsers(next));
    });
  }

  Report show(AccountStatement.Show show) {
    return switch (show) {
      case AccountStatement.ShowGrants(Account account) -> {
        User user =
            state
                .users()
                .find(account)
                .orElseThrow(() -> UserChanges.noSuchGrant(account, Level.GLOBAL));
        yield Report.lines("Grants for " + user.account(), AccountText.grants(user));
      }
      case AccountStatement.ShowCreateUser(Account account) -> {
        User user =
            state
                .users()
                .find(account)
                .orElseThrow(
                    () -> UserChanges.failed("SHOW CREATE USER", account, "it does not exist"));
        boolean withHashes = state.user().has(Need.global(Privilege.CREATE_USER));
        yield Report.lines(
            "CREATE USER for " + user.account(), List.of(AccountText.createUser(user, withHashes)));
      }
      case AccountStatement.ShowPrivileges _ ->
          new Report(
              Stream.of("Privilege", "Context", "Comment")
                  .map(name -> ResultColumn.of(name, SqlType.varchar(255)))
                  .toList(),
              Arrays.stream(Privilege.values()).map(AccountStatements::describe).toList());
    };
  }

  private static List<Value> describe(Privilege privilege) {
    String levels =
        Arrays.stream(Level.Kind.values())
            .filter(privilege::appliesTo)
            .map(kind -> kind.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(","));
    return List.of(Value.of(privilege.sqlName()), Value.of(levels), Value.of(privilege.purpose()));
  }
}
