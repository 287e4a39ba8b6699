package io.teraleaf.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.function.Consumer;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Agrees on a protocol version, and proves to each end of a link that the other knows the cluster
 * secret, without sending it. These frames are the same in every version.
 *
 * <pre>
 * dialer:   HELLO oldest and newest version, nonce
 * acceptor: HELLO oldest and newest version, nonce
 * dialer:   PROOF HMAC-SHA256(secret; "dialer", the version, both nonces)
 * acceptor: PROOF HMAC-SHA256(secret; "acceptor", the version, both nonces), or REFUSED
 * </pre>
 *
 * The acceptor proves nothing to a stranger, and the labels keep a proof from being reflected.
 */
final class Handshake {
  static final int MAX_FRAME_BYTES = 64;

  static final int HELLO = 'H';
  static final int PROOF = 'P';
  static final int REFUSED = 'R';
  static final int NONCE_BYTES = 32;

  private static final String ALGORITHM = "HmacSHA256";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Network.Link link;
  private final String secret;
  private final ProtocolVersions versions;
  private final boolean dialer;
  private final byte[] nonce = new byte[NONCE_BYTES];
  private byte @Nullable [] peerNonce;
  private volatile int agreedVersion;

  Handshake(Network.Link link, String secret, ProtocolVersions versions, boolean dialer) {
    this.link = link;
    this.secret = secret;
    this.versions = versions;
    this.dialer = dialer;
    RANDOM.nextBytes(nonce);
  }

  boolean isDialer() {
    return dialer;
  }

  int agreedVersion() {
    return agreedVersion;
  }

  void start() {
    if (dialer) {
      sendHello();
    }
  }

  /** Takes the peer's next frame and tells whether the peer is now authenticated. */
  boolean advance(ByteReader frame) {
    int type = frame.readByte();
    if (peerNonce == null) {
      onHello(type, frame);
      return false;
    }
    if (type != PROOF || !MessageDigest.isEqual(frame.readBytes(), proof(!dialer))) {
      send(REFUSED, _ -> {});
      throw new SqlException(
          ErrorCode.ACCESS_DENIED,
          "the cluster secret is wrong; TERALEAF_CLUSTER_SECRET must be the same on every node");
    }
    if (!dialer) {
      sendProof();
    }
    return true;
  }

  private void onHello(int type, ByteReader frame) {
    if (type != HELLO) {
      throw new IllegalArgumentException("no greeting");
    }
    if (!dialer) {
      sendHello();
    }
    agreedVersion = versions.agreeWith(ProtocolVersions.read(frame));
    peerNonce = frame.readBytes();
    if (peerNonce.length != NONCE_BYTES) {
      throw new IllegalArgumentException("a nonce of " + peerNonce.length + " bytes");
    }
    if (dialer) {
      sendProof();
    }
  }

  private void sendHello() {
    send(
        HELLO,
        out -> {
          versions.write(out);
          out.writeBytes(nonce);
        });
  }

  private void sendProof() {
    send(PROOF, out -> out.writeBytes(proof(dialer)));
  }

  private void send(int type, Consumer<ByteWriter> content) {
    ByteWriter out = new ByteWriter(MAX_FRAME_BYTES);
    content.accept(out);
    link.send(new byte[] {(byte) type}, out.array(), 0, out.size());
  }

  private byte[] proof(boolean ofDialer) {
    try {
      // Hashed first, because HMAC takes no empty key and on loopback the secret may be unset.
      byte[] key = MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      mac.update(((ofDialer ? "dialer" : "acceptor") + agreedVersion).getBytes(UTF_8));
      mac.update(dialer ? nonce : requireNonNull(peerNonce));
      return mac.doFinal(dialer ? requireNonNull(peerNonce) : nonce);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java runtime has " + ALGORITHM, e);
    }
  }
}
