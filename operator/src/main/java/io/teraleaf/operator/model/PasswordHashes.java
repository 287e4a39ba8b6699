package io.teraleaf.operator.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * A password as the database keeps it, and as SHOW CREATE USER gives it. The operator compares and
 * sends only these, so no statement or message can hold a password.
 */
public record PasswordHashes(String hex) {
  public static PasswordHashes of(String password) {
    return new PasswordHashes(twice("SHA-1", password) + twice("SHA-256", password));
  }

  private static String twice(String algorithm, String password) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      return HexFormat.of().formatHex(digest.digest(digest.digest(password.getBytes(UTF_8))));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return "PasswordHashes";
  }
}
