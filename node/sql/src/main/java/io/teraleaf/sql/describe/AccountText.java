package io.teraleaf.sql.describe;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.schema.Account;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Accounts and their privileges as the statements that make them. */
public final class AccountText {
  private AccountText() {}

  /** Root's password is never known here. */
  public static String createUser(User user, boolean withHashes) {
    User.Settings settings = user.settings();
    String hashes = withHashes && !user.isRoot() ? settings.password().hashes() : "<secret>";
    return "CREATE USER %s IDENTIFIED WITH 'caching_sha2_password'%s REQUIRE %s ACCOUNT %s%s"
        .formatted(
            name(user.account()),
            settings.password().isEmpty() && !user.isRoot() ? "" : " AS '" + hashes + "'",
            settings.requiresTls() ? "SSL" : "NONE",
            settings.locked() ? "LOCK" : "UNLOCK",
            settings.comment().isEmpty()
                ? ""
                : " COMMENT " + SqlText.quoteString(settings.comment()));
  }

  /** The global level comes first, even if nothing is granted there. */
  public static List<String> grants(User user) {
    return Stream.concat(Stream.of(Level.GLOBAL), user.grants().byLevel().keySet().stream())
        .distinct()
        .map(level -> grant(user, level))
        .toList();
  }

  private static String grant(User user, Level level) {
    Set<Privilege> held = user.grants().at(level);
    String names =
        held.stream()
            .filter(privilege -> privilege != Privilege.GRANT_OPTION)
            .map(Privilege::sqlName)
            .collect(Collectors.joining(", "));
    boolean all =
        level.kind() != Level.Kind.PROCEDURE && held.containsAll(Privilege.allAt(level.kind()));
    return "GRANT %s ON %s TO %s%s"
        .formatted(
            all ? "ALL PRIVILEGES" : names.isEmpty() ? "USAGE" : names,
            name(level),
            name(user.account()),
            held.contains(Privilege.GRANT_OPTION) ? " WITH GRANT OPTION" : "");
  }

  private static String name(Level level) {
    String database = SqlText.quoteName(level.database());
    return switch (level.kind()) {
      case GLOBAL -> "*.*";
      case DATABASE -> database + ".*";
      case TABLE -> database + "." + SqlText.quoteName(level.name());
      case PROCEDURE -> "PROCEDURE " + database + "." + SqlText.quoteName(level.name());
    };
  }

  static String name(Account account) {
    return SqlText.quoteName(account.user()) + "@" + SqlText.quoteName(account.host());
  }
}
