package io.teraleaf.server.information;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.json.JsonStrings;
import io.teraleaf.core.schema.Account;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system tables of accounts and their privileges. Most users see only their own. */
final class AccountListings {
  /** The privilege is USAGE where none is held. */
  private record Held(Account account, Level level, String privilege, boolean grantable) {}

  private final Users users;
  private final User viewer;

  AccountListings(Users users, User viewer) {
    this.users = users;
    this.viewer = viewer;
  }

  List<SystemTable> tables() {
    return List.of(
        new ListedTable<User>("USER_ATTRIBUTES", this::visible)
            .name("USER", user -> user.account().user())
            .word("HOST", user -> user.account().host())
            .text("ATTRIBUTE", AccountListings::attribute),
        ending(opening("USER_PRIVILEGES", Level.Kind.GLOBAL)),
        ending(
            opening("SCHEMA_PRIVILEGES", Level.Kind.DATABASE)
                .name("TABLE_SCHEMA", held -> held.level.database())),
        ending(
            opening("TABLE_PRIVILEGES", Level.Kind.TABLE)
                .name("TABLE_SCHEMA", held -> held.level.database())
                .name("TABLE_NAME", held -> held.level.name())));
  }

  private Stream<User> visible() {
    return viewer.seesAllAccounts() ? users.all() : Stream.of(viewer);
  }

  private static @Nullable String attribute(User user) {
    String comment = user.settings().comment();
    if (comment.isEmpty()) {
      return null;
    }
    byte[] text = comment.getBytes(UTF_8);
    ByteWriter quoted = new ByteWriter();
    JsonStrings.quote(quoted, text, 0, text.length);
    return "{\"comment\": " + new String(quoted.toByteArray(), UTF_8) + "}";
  }

  private ListedTable<Held> opening(String name, Level.Kind kind) {
    return new ListedTable<Held>(name, () -> visible().flatMap(user -> held(user, kind)))
        .text("GRANTEE", held -> held.account.quoted())
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG);
  }

  private static SystemTable ending(ListedTable<Held> table) {
    return table
        .word("PRIVILEGE_TYPE", Held::privilege)
        .word("IS_GRANTABLE", held -> held.grantable ? "YES" : "NO");
  }

  private static Stream<Held> held(User user, Level.Kind kind) {
    return Stream.concat(Stream.of(Level.GLOBAL), user.grants().byLevel().keySet().stream())
        .distinct()
        .filter(level -> level.kind() == kind)
        .flatMap(level -> heldAt(user, level));
  }

  private static Stream<Held> heldAt(User user, Level level) {
    Set<Privilege> privileges = user.grants().at(level);
    List<String> names =
        privileges.stream()
            .filter(each -> each != Privilege.GRANT_OPTION)
            .map(Privilege::sqlName)
            .toList();
    return (names.isEmpty() ? Stream.of("USAGE") : names.stream())
        .map(name ->
            new Held(user.account(), level, name, privileges.contains(Privilege.GRANT_OPTION)));
  }
}
