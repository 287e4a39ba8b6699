package io.teraleaf.cluster.transport;

import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A node's TLS certificate, its key and any authorities that it trusts. New connections use the
 * latest good set.
 */
public final class Certificates {
  private static final System.Logger LOG = System.getLogger(Certificates.class.getName());

  /** The tag of a host name among a certificate's alternative names. */
  private static final int DNS_NAME = 2;

  /**
   * The files.
   *
   * @param chain the node's certificate, and then any intermediate ones
   * @param authorities null if peers show no certificates
   */
  public record Sources(Pem chain, Pem key, @Nullable Pem authorities) {}

  private record Loaded(
      Sources sources,
      X509Certificate[] chain,
      @Nullable Authorities authorities,
      KeyManagerFactory keys,
      SSLContext context) {}

  private final Supplier<Sources> read;
  private final InstantSource clock;
  private volatile Loaded current;
  private volatile String reloadFault = "";

  /**
   * Loads the first set.
   *
   * @throws SqlException naming the file, unless they make a set that is valid now
   */
  public Certificates(Supplier<Sources> read, InstantSource clock) {
    this.read = read;
    this.clock = clock;
    current = load(read.get(), clock);
  }

  /** Reads the sources again. A bad set is logged and ignored. */
  public synchronized void reload() {
    try {
      Sources sources = read.get();
      if (!sources.equals(current.sources())) {
        if (!sources.equals(read.get())) {
          // They are being replaced.
          return;
        }
        current = load(sources, clock);
        LOG.log(
            System.Logger.Level.INFO,
            "Reloaded the TLS files; the certificate expires at " + expiry());
      }
      reloadFault = "";
    } catch (SqlException e) {
      if (!e.getMessage().equals(reloadFault)) {
        LOG.log(System.Logger.Level.WARNING, "Keeping the earlier TLS files: " + e.getMessage());
      }
      reloadFault = e.getMessage();
    }
  }

  /** Whether the latest reload found a bad set. */
  public boolean isStale() {
    return !reloadFault.isEmpty();
  }

  /** When the first certificate of the chain in use expires. */
  public Instant expiry() {
    return Arrays.stream(current.chain())
        .map(certificate -> certificate.getNotAfter().toInstant())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** What has gone wrong with the node's own certificate since it was loaded. */
  Optional<String> ownFault() {
    return faultOf(current.chain(), current.authorities(), clock);
  }

  /** For a server that makes its own engines. It is the same object until the files change. */
  public KeyManagerFactory keys() {
    return current.keys();
  }

  /** The host names that the certificate is for, with any wildcards. */
  public List<String> names() {
    try {
      return Stream.ofNullable(current.chain()[0].getSubjectAlternativeNames())
          .flatMap(Collection::stream)
          .filter(name -> name.getFirst().equals(DNS_NAME))
          .map(name -> String.valueOf(name.get(1)))
          .toList();
    } catch (CertificateException _) {
      return List.of();
    }
  }

  /** For a client, which shows no certificate. */
  public SSLEngine newServerEngine() {
    SSLEngine engine = current.context().createSSLEngine();
    engine.setUseClientMode(false);
    engine.setEnabledProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
    return engine;
  }

  /** It names no peer, so no session is resumed and each connection shows a certificate. */
  SSLEngine newEngine(boolean dialer) {
    SSLEngine engine = current.context().createSSLEngine();
    engine.setUseClientMode(dialer);
    engine.setNeedClientAuth(true);
    engine.setEnabledProtocols(new String[] {"TLSv1.3"});
    return engine;
  }

  private static Loaded load(Sources sources, InstantSource clock) {
    X509Certificate[] chain = sources.chain().certificates().toArray(X509Certificate[]::new);
    PrivateKey key = sources.key().privateKey(chain[0].getPublicKey());
    try {
      if (!match(key, chain[0].getPublicKey())) {
        throw sources.key().fault("is not the key of " + sources.chain());
      }
      Pem bundle = sources.authorities();
      Authorities authorities =
          bundle == null ? null : new Authorities(bundle.certificates(), clock);
      Optional<String> fault = faultOf(chain, authorities, clock);
      if (fault.isPresent()) {
        throw sources.chain().fault(fault.get());
      }
      char[] noPassword = {};
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("node", key, noPassword, chain);
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(store, noPassword);
      SSLContext context = SSLContext.getInstance("TLSv1.3");
      context.init(
          keys.getKeyManagers(), Stream.ofNullable(authorities).toArray(TrustManager[]::new), null);
      return new Loaded(sources, chain, authorities, keys, context);
    } catch (GeneralSecurityException | IOException e) {
      throw sources.chain().fault("cannot be used: " + e.getMessage());
    }
  }

  private static Optional<String> faultOf(
      X509Certificate[] chain, @Nullable Authorities authorities, InstantSource clock) {
    try {
      if (authorities == null) {
        Authorities.checkDates(chain, clock.instant());
      } else {
        authorities.check(chain);
      }
      return Optional.empty();
    } catch (CertificateException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static boolean match(PrivateKey key, PublicKey counterpart)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    signature.update(counterpart.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(counterpart);
    signature.update(counterpart.getEncoded());
    try {
      return signature.verify(signed);
    } catch (SignatureException _) {
      return false;
    }
  }
}
