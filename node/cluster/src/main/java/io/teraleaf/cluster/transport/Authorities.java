package io.teraleaf.cluster.transport;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * Trusts what the authorities of a bundle have signed. Names are not checked: nodes move, and are
 * known by their identity. A failure's message continues "the certificate ...".
 */
final class Authorities implements X509TrustManager {
  private final X509TrustManager paths;
  private final InstantSource clock;

  Authorities(List<X509Certificate> bundle, InstantSource clock)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate authority : bundle) {
      store.setCertificateEntry(Integer.toString(store.size()), authority);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    paths = (X509TrustManager) factory.getTrustManagers()[0];
    this.clock = clock;
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String keyExchange)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String keyExchange)
      throws CertificateException {
    check(chain);
  }

  static void checkDates(X509Certificate[] chain, Instant now) throws CertificateException {
    for (X509Certificate certificate : chain) {
      Instant start = certificate.getNotBefore().toInstant();
      Instant end = certificate.getNotAfter().toInstant();
      if (now.isAfter(end) || now.isBefore(start)) {
        throw new CertificateException(
            now.isAfter(end) ? "expired at " + end : "is not valid before " + start);
      }
    }
  }

  /** Every node both dials and accepts, so its certificate must be good for both. */
  void check(X509Certificate[] chain) throws CertificateException {
    checkDates(chain, clock.instant());
    try {
      // As TLS 1.3 names no key exchange.
      paths.checkServerTrusted(chain, "UNKNOWN");
      paths.checkClientTrusted(chain, "UNKNOWN");
    } catch (CertificateException e) {
      throw new CertificateException(
          e.getCause() == null
              ? "is not fit for both a TLS server and a client (" + e.getMessage() + ")"
              : "is not signed by an authority in --node-tls-ca (its issuer is '%s')"
                  .formatted(chain[chain.length - 1].getIssuerX500Principal()),
          e);
    }
  }

  /**
   * None, so that a caller shows whatever certificate it has, and is told what is wrong with it.
   */
  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
