package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.access.User;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.mysql.handler.Client;
import org.jspecify.annotations.Nullable;

/** Whose privileges a connection has, kept in step with the catalog. */
final class SessionUser {
  private final Aggregator aggregator;
  private final Client client;

  /** The definer of the innermost running procedure that uses its definer's privileges. */
  @Nullable Account definer;

  private User loggedIn = User.ROOT;
  private long catalogVersion = -1;

  SessionUser(Aggregator aggregator, Client client) {
    this.aggregator = aggregator;
    this.client = client;
  }

  User current() {
    return definer == null ? loggedIn() : aggregator.catalog().users().definer(definer);
  }

  User loggedIn() {
    if (client.accountId() == User.ROOT.id()) {
      return User.ROOT;
    }
    Catalog catalog = aggregator.catalog();
    if (catalog.version() != catalogVersion) {
      loggedIn =
          catalog
              .users()
              .find(client.accountId())
              .orElseThrow(() ->
                  new SqlException(
                      ErrorCode.ACCESS_DENIED,
                      "Access denied for user '%s'@'%s': the account has been dropped"
                          .formatted(client.user(), client.host())));
      catalogVersion = catalog.version();
    }
    return loggedIn;
  }

  /** For the protocol's commands that are no statements, and so have not waited for the lease. */
  User confirmed() {
    if (client.accountId() != User.ROOT.id()) {
      aggregator.awaitLease();
    }
    return current();
  }
}
