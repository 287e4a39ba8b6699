package io.teraleaf.server.account;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.core.access.Password;
import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Attempt;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** Decides who a client of this aggregator is. Safe for many threads. */
public final class Logins {
  private final Aggregator aggregator;
  private final User root;
  private final LoginDelays delays = new LoginDelays(System::nanoTime);
  private final LongAdder failures = new LongAdder();

  public Logins(Aggregator aggregator, String rootPassword) {
    this.aggregator = aggregator;
    root = User.ROOT.withSettings(new User.Settings(Password.of(rootPassword), false, false, ""));
  }

  /** The id of the account. A wrong name, host, password or transport all give the same error. */
  public long authenticate(Attempt attempt) {
    var source = new LoginDelays.Source(attempt.user(), attempt.address());
    awaitTurn(source, attempt);
    Optional<User> found = find(attempt);
    // An unknown name takes as long as a known one.
    boolean proved = attempt.proves().test(found.orElse(root).settings().password());
    User user =
        found
            .filter(named -> proved && (attempt.encrypted() || !named.settings().requiresTls()))
            .orElse(null);
    if (user == null) {
      failures.increment();
      delays.failed(source);
      throw attempt.denied();
    }
    delays.succeeded(source);
    if (user.settings().locked()) {
      throw new SqlException(
          ErrorCode.ACCOUNT_LOCKED,
          "Access denied for user " + attempt.who() + ". Account is locked.");
    }
    return user.id();
  }

  /**
   * Whether an attempt that succeeded would lead to the same account now, from this address. It
   * does not block, and so goes by the catalog that the aggregator has.
   */
  public boolean stillAdmits(Attempt earlier, InetAddress address, long accountId) {
    return accountId == root.id()
        || aggregator
            .catalog()
            .users()
            .forLogin(earlier.user(), address)
            .filter(user -> user.id() == accountId)
            .map(User::settings)
            .filter(settings -> !settings.locked() && earlier.proves().test(settings.password()))
            .filter(settings -> earlier.encrypted() || !settings.requiresTls())
            .isPresent();
  }

  /** Attempts with a wrong name, host, password or transport. */
  public long failures() {
    return failures.sum();
  }

  private Optional<User> find(Attempt attempt) {
    if (Users.isRoot(attempt.user())) {
      return Optional.of(root);
    }
    aggregator.awaitLease();
    return aggregator.catalog().users().forLogin(attempt.user(), attempt.address());
  }

  private void awaitTurn(LoginDelays.Source source, Attempt attempt) {
    Duration wait =
        delays
            .takeTurn(source)
            .orElseThrow(() ->
                new SqlException(
                    ErrorCode.TOO_MANY_FAILED_LOGINS,
                    "Access denied for user %s. Too many logins have failed; try again in a few seconds"
                        .formatted(attempt.who())));
    try {
      if (wait.isPositive()) {
        Thread.sleep(wait);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }
}
