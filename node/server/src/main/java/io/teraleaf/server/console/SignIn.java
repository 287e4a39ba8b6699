package io.teraleaf.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.mysql.handler.Attempt;
import java.security.MessageDigest;

/**
 * A browser's right to open sessions as an account. It takes two secrets to use it: scripts cannot
 * read the cookie, and the other ports of the host, which get the cookie too, lack the token.
 *
 * @param attempt the one that succeeded, which keeps no more of the password than its hashes
 */
record SignIn(String cookie, String token, long accountId, Attempt attempt) {
  boolean hasToken(String offered) {
    return MessageDigest.isEqual(offered.getBytes(UTF_8), token.getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return attempt.who();
  }
}
