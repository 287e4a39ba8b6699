package io.teraleaf.operator.tls;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * A certificate and its key: an authority's, or the one that all nodes of a cluster share.
 *
 * <p>An authority is renewed with the same name and key. Its old and new certificates then vouch
 * for the same nodes, so pods may pick the new files up in any order.
 */
public record Identity(X509Certificate certificate, PrivateKey key) {
  private static final Duration AUTHORITY_LIFE = Duration.ofDays(3650);
  private static final Duration NODE_LIFE = Duration.ofDays(365);
  private static final Duration CLOCK_SKEW = Duration.ofHours(1);
  private static final SecureRandom RANDOM = new SecureRandom();

  public static Identity newAuthority(String cluster, Instant now) {
    return authority(new X500Name("OU=Teraleaf,CN=" + cluster + "-ca"), newKeys(), now);
  }

  public Identity renewedAuthority(Instant now) {
    return authority(subject(), new KeyPair(certificate.getPublicKey(), key), now);
  }

  private static Identity authority(X500Name name, KeyPair keys, Instant now) {
    try {
      X509v3CertificateBuilder builder =
          builder(name, name, keys, now, AUTHORITY_LIFE)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
      return new Identity(sign(builder, keys.getPrivate()), keys.getPrivate());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new identity for the nodes, signed by this authority. */
  public Identity issue(String cluster, Instant now) {
    KeyPair keys = newKeys();
    KeyPurposeId[] purposes = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
    try {
      X509v3CertificateBuilder builder =
          builder(subject(), new X500Name("OU=Teraleaf,CN=" + cluster), keys, now, NODE_LIFE)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
      return new Identity(sign(builder, key), keys.getPrivate());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** True in the last third of its life. */
  public boolean isDue(Instant now) {
    Instant end = certificate.getNotAfter().toInstant();
    return now.isAfter(
        end.minus(Duration.between(certificate.getNotBefore().toInstant(), end).dividedBy(3)));
  }

  public boolean isSignedBy(Identity authority) {
    try {
      certificate.verify(authority.certificate.getPublicKey());
      return true;
    } catch (GeneralSecurityException _) {
      return false;
    }
  }

  /** Reads the keys of a TLS Secret. Empty unless they hold a certificate and an EC key. */
  public static Optional<Identity> read(Map<String, String> files) {
    try (var certificates = new PEMParser(new StringReader(files.getOrDefault("tls.crt", "")));
        var keys = new PEMParser(new StringReader(files.getOrDefault("tls.key", "")))) {
      return certificates.readObject() instanceof X509CertificateHolder holder
              && keys.readObject() instanceof PrivateKeyInfo key
          ? Optional.of(
              new Identity(
                  new JcaX509CertificateConverter().getCertificate(holder),
                  KeyFactory.getInstance("EC")
                      .generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()))))
          : Optional.empty();
    } catch (IOException | GeneralSecurityException | IllegalStateException _) {
      return Optional.empty();
    }
  }

  /** The keys of a TLS Secret, as PEM. */
  public Map<String, String> files(Identity authority) {
    try {
      return Map.of(
          "tls.crt",
          pem(certificate),
          "tls.key",
          pem(new JcaPKCS8Generator(key, null)),
          "ca.crt",
          pem(authority.certificate));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String pem(Object object) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(object);
    }
    return text.toString();
  }

  private X500Name subject() {
    return X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
  }

  private static X509v3CertificateBuilder builder(
      X500Name issuer, X500Name subject, KeyPair keys, Instant now, Duration life) {
    return new JcaX509v3CertificateBuilder(
        issuer,
        new BigInteger(127, RANDOM),
        Date.from(now.minus(CLOCK_SKEW)),
        Date.from(now.plus(life)),
        subject,
        keys.getPublic());
  }

  private static X509Certificate sign(X509v3CertificateBuilder builder, PrivateKey key) {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256, RANDOM);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return certificate.getSubjectX500Principal().getName();
  }
}
