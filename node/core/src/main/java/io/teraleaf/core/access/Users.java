package io.teraleaf.core.access;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The accounts of a cluster.
 *
 * @param stored all but root
 */
public record Users(long nextId, SortedMap<Account, User> stored) {
  /** Each change sends the whole catalog to every node. */
  public static final int MAX_ACCOUNTS = 4096;

  /** Pairs of an account and a level. */
  public static final int MAX_GRANTS = 32_768;

  private static final Comparator<Account> ORDER =
      Comparator.comparing(Account::user).thenComparing(Account::host);

  public static final Users NONE = of(1, List.of());

  public Users {
    stored = Collections.unmodifiableSortedMap(new TreeMap<>(stored));
  }

  public static Users of(long nextId, Collection<User> users) {
    if (users.size() > MAX_ACCOUNTS
        || users.stream().mapToInt(user -> user.grants().byLevel().size()).sum() > MAX_GRANTS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "A cluster may have %d accounts, with %d grants in all"
              .formatted(MAX_ACCOUNTS, MAX_GRANTS));
    }
    SortedMap<Account, User> byAccount = new TreeMap<>(ORDER);
    users.forEach(user -> byAccount.put(user.account(), user));
    return new Users(nextId, byAccount);
  }

  public static boolean isRoot(String userName) {
    return userName.equals(User.ROOT.account().user());
  }

  /** Root first, and then by name. */
  public Stream<User> all() {
    return Stream.concat(Stream.of(User.ROOT), stored.values().stream());
  }

  /** Root is found at any host, since dumps name {@code root@localhost} as their definer. */
  public Optional<User> find(Account account) {
    return isRoot(account.user())
        ? Optional.of(User.ROOT)
        : Optional.ofNullable(stored.get(account));
  }

  public Optional<User> find(long id) {
    return all().filter(user -> user.id() == id).findAny();
  }

  /** The account whose privileges a view or a procedure uses. */
  public User definer(Account account) {
    return find(account)
        .orElseThrow(() -> new SqlException(ErrorCode.NO_SUCH_DEFINER, noSuchDefiner(account)));
  }

  public static String noSuchDefiner(Account account) {
    return "The user specified as a definer (" + account.quoted() + ") does not exist";
  }

  /** Of the stored accounts of this name, the one whose host fits the address most closely. */
  public Optional<User> forLogin(String userName, InetAddress address) {
    User best = null;
    int closest = -1;
    for (User user :
        stored.subMap(new Account(userName, ""), new Account(userName + '\0', "")).values()) {
      int closeness = HostPattern.closeness(user.account().host(), address).orElse(-1);
      if (closeness > closest) {
        best = user;
        closest = closeness;
      }
    }
    return Optional.ofNullable(best);
  }

  /** These accounts, with each of the stored ones as a function makes it. */
  public Users map(UnaryOperator<User> change) {
    return of(nextId, stored.values().stream().map(change).toList());
  }
}
