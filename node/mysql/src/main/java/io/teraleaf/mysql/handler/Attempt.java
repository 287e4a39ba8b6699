package io.teraleaf.mysql.handler;

import io.teraleaf.core.access.Password;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import java.net.InetAddress;
import java.util.function.Predicate;

/**
 * A client that wants to log in.
 *
 * @param proves whether what the client has sent shows that it knows a password
 */
public record Attempt(
    String user,
    InetAddress address,
    boolean encrypted,
    boolean usesPassword,
    Predicate<Password> proves) {

  /** As messages show it. */
  public String who() {
    return new Account(user, address.getHostAddress()).quoted();
  }

  public SqlException denied() {
    return new SqlException(
        ErrorCode.ACCESS_DENIED,
        "Access denied for user %s (using password: %s)"
            .formatted(who(), usesPassword ? "YES" : "NO"));
  }
}
