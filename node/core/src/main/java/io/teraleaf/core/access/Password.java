package io.teraleaf.core.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A password, kept only as the double hashes against which a client's proof can be checked. */
public final class Password {
  private static final String SHA_1 = "SHA-1";
  private static final String SHA_256 = "SHA-256";

  private static final int SHA_1_BYTES = 20;
  private static final int SHA_256_BYTES = 32;

  public static final Password EMPTY = of("");

  private final byte[] doubleSha1;
  private final byte[] doubleSha256;

  private Password(byte[] doubleSha1, byte[] doubleSha256) {
    this.doubleSha1 = doubleSha1;
    this.doubleSha256 = doubleSha256;
  }

  public static Password of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new Password(hash(SHA_1, hash(SHA_1, bytes)), hash(SHA_256, hash(SHA_256, bytes)));
  }

  /** Empty unless the text is as {@link #hashes} gives it. */
  public static Optional<Password> ofHashes(String text) {
    if (text.length() != 2 * (SHA_1_BYTES + SHA_256_BYTES)
        || !text.chars().allMatch(HexFormat::isHexDigit)) {
      return Optional.empty();
    }
    return Optional.of(
        new Password(
            HexFormat.of().parseHex(text, 0, 2 * SHA_1_BYTES),
            HexFormat.of().parseHex(text, 2 * SHA_1_BYTES, text.length())));
  }

  public String hashes() {
    return HexFormat.of().formatHex(doubleSha1) + HexFormat.of().formatHex(doubleSha256);
  }

  public boolean isEmpty() {
    return equals(EMPTY);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Password password
        && MessageDigest.isEqual(doubleSha256, password.doubleSha256)
        && MessageDigest.isEqual(doubleSha1, password.doubleSha1);
  }

  @Override
  public int hashCode() {
    return doubleSha256[0];
  }

  @Override
  public String toString() {
    return "Password[hidden]";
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
