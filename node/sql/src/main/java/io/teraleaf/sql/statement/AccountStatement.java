package io.teraleaf.sql.statement;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Password;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.schema.Account;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement about accounts. Until it is bound, it may name {@link #CURRENT_USER} or {@link
 * #LOGGED_IN}, and a level's database is empty for the current one.
 */
public sealed interface AccountStatement {
  /** No real account has an empty name. */
  Account CURRENT_USER = new Account("", "current");

  /** Differs from the current user within a procedure that runs as its definer. */
  Account LOGGED_IN = new Account("", "logged in");

  /** Makes the next version of the accounts. */
  sealed interface Change extends AccountStatement {}

  record CreateUsers(List<Identified> users, Options options, boolean ifNotExists)
      implements Change {}

  record AlterUsers(List<Identified> users, Options options, boolean ifExists) implements Change {}

  record SetPassword(Account account, Password password) implements Change {}

  /** Each of {@code from} takes the name at its position in {@code to}, in order. */
  record RenameUsers(List<Account> from, List<Account> to) implements Change {}

  record DropUsers(List<Account> accounts, boolean ifExists) implements Change {}

  record Grant(Set<Privilege> privileges, Level level, List<Account> accounts) implements Change {}

  record Revoke(Set<Privilege> privileges, Level level, List<Account> accounts, Leniency leniency)
      implements Change {}

  /** Takes away all privileges at all levels. */
  record RevokeAll(List<Account> accounts, Leniency leniency) implements Change {}

  /** Changes nothing, since every change holds at once. */
  record FlushPrivileges() implements Change {}

  /** Gives rows. */
  sealed interface Show extends AccountStatement {}

  record ShowGrants(Account account) implements Show {}

  record ShowCreateUser(Account account) implements Show {}

  record ShowPrivileges() implements Show {}

  /** The password is null unless the statement gives one. */
  record Identified(Account account, @Nullable Password password) {}

  /** What a REVOKE only warns of. */
  record Leniency(boolean missingGrant, boolean missingAccount) {}

  /** The settings that a statement names; the others are null. */
  record Options(
      @Nullable Boolean locked, @Nullable Boolean requiresTls, @Nullable String comment) {
    public static final Options NONE = new Options(null, null, null);

    public User.Settings over(User.Settings others, @Nullable Password password) {
      return new User.Settings(
          Objects.requireNonNullElse(password, others.password()),
          Objects.requireNonNullElse(locked, others.locked()),
          Objects.requireNonNullElse(requiresTls, others.requiresTls()),
          Objects.requireNonNullElse(comment, others.comment()));
    }
  }
}
