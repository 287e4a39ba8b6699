package io.teraleaf.mysql.handler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** A password, kept only as the double hashes against which a client's proof can be checked. */
public final class Password {
  private static final String SHA_1 = "SHA-1";
  private static final String SHA_256 = "SHA-256";

  private final boolean empty;
  private final byte[] doubleSha1;
  private final byte[] doubleSha256;

  public Password(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    empty = text.isEmpty();
    doubleSha1 = hash(SHA_1, hash(SHA_1, bytes));
    doubleSha256 = hash(SHA_256, hash(SHA_256, bytes));
  }

  public boolean isEmpty() {
    return empty;
  }

  /** Checks a proof by {@code mysql_native_password}. */
  public boolean matchesNative(byte[] challenge, byte[] proof) {
    return matches(SHA_1, proof, hash(SHA_1, challenge, doubleSha1), doubleSha1);
  }

  /** Checks a proof by the fast path of {@code caching_sha2_password}. */
  public boolean matchesSha2(byte[] challenge, byte[] proof) {
    return matches(SHA_256, proof, hash(SHA_256, doubleSha256, challenge), doubleSha256);
  }

  /** A proof is the password's single hash under a mask that depends on the challenge. */
  private static boolean matches(String algorithm, byte[] proof, byte[] mask, byte[] doubleHash) {
    if (proof.length != mask.length) {
      return false;
    }
    byte[] singleHash = new byte[mask.length];
    for (int i = 0; i < mask.length; i++) {
      singleHash[i] = (byte) (proof[i] ^ mask[i]);
    }
    return MessageDigest.isEqual(hash(algorithm, singleHash), doubleHash);
  }

  private static byte[] hash(String algorithm, byte[]... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      for (byte[] part : parts) {
        digest.update(part);
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has " + algorithm, e);
    }
  }
}
