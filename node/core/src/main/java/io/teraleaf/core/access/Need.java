package io.teraleaf.core.access;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** One of some privileges, on something. */
public record Need(List<Privilege> anyOf, Level subject) {
  public static Need of(Privilege privilege, Level subject) {
    return new Need(List.of(privilege), subject);
  }

  public static Need global(Privilege... anyOf) {
    return new Need(List.of(anyOf), Level.GLOBAL);
  }

  /** Any privilege at all on a table or a procedure. */
  public static Need anyOn(Level subject) {
    return new Need(List.copyOf(Privilege.allAt(subject.kind())), subject);
  }

  /**
   * The error for an account that lacks it, which is the same whether or not its subject exists.
   */
  public SqlException deniedTo(Account account) {
    Privilege first = anyOf.getFirst();
    String command = first == Privilege.GRANT_OPTION ? "GRANT" : first.sqlName();
    return switch (subject.kind()) {
      case GLOBAL ->
          new SqlException(
              ErrorCode.PRIVILEGE_NEEDED,
              "Access denied; you need (at least one of) the %s privilege(s) for this operation"
                  .formatted(
                      anyOf.stream().map(Privilege::sqlName).collect(Collectors.joining(", "))));
      case DATABASE -> databaseDenied(account, subject.database());
      case TABLE ->
          new SqlException(
              ErrorCode.TABLE_ACCESS_DENIED,
              "%s command denied to user %s for table '%s'"
                  .formatted(command, account.quoted(), subject.name()));
      case PROCEDURE ->
          new SqlException(
              ErrorCode.PROCEDURE_ACCESS_DENIED,
              "%s command denied to user %s for routine '%s.%s'"
                  .formatted(
                      command.toLowerCase(Locale.ROOT),
                      account.quoted(),
                      subject.database(),
                      subject.name()));
    };
  }

  static SqlException databaseDenied(Account account, String database) {
    return new SqlException(
        ErrorCode.DATABASE_ACCESS_DENIED,
        "Access denied for user %s to database '%s'".formatted(account.quoted(), database));
  }
}
