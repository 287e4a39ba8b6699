package io.teraleaf.cluster.transport;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority that lives for one test. */
final class TestAuthority {
  /** The JDK checks certificates against the real time too. */
  @SuppressWarnings("TimeInStaticInitializer")
  static final Instant NOW = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  private final X500Name name;
  private final KeyPair keys = newKeys("EC");
  private final String certificate;

  /** The certificates between a node's and the root. */
  private final String chain;

  TestAuthority(String name) {
    this.name = new X500Name("CN=" + name);
    certificate = sign(this.name, keys, days(1000), true);
    chain = "";
  }

  TestAuthority(String name, TestAuthority parent) {
    this.name = new X500Name("CN=" + name);
    certificate = parent.certificate;
    chain = parent.sign(this.name, keys, days(500), true);
  }

  static Instant days(int count) {
    return NOW.plus(Duration.ofDays(count));
  }

  static KeyPair newKeys(String algorithm) {
    try {
      return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  /** A key comes out in its algorithm's own older form. */
  static String pem(Object content) {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  String root() {
    return certificate;
  }

  Certificates.Sources issue(Instant expiry, KeyPurposeId... purposes) {
    return issue(newKeys("EC"), expiry, purposes);
  }

  Certificates.Sources issue(KeyPair subject, Instant expiry, KeyPurposeId... purposes) {
    try {
      return new Certificates.Sources(
          new Pem("cert", sign(new X500Name("CN=node"), subject, expiry, false, purposes) + chain),
          new Pem("key", pem(new JcaPKCS8Generator(subject.getPrivate(), null))),
          new Pem("ca", certificate));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String sign(
      X500Name subject,
      KeyPair subjectKeys,
      Instant expiry,
      boolean authority,
      KeyPurposeId... purposes) {
    try {
      var builder =
          new JcaX509v3CertificateBuilder(
                  name,
                  BigInteger.valueOf(System.nanoTime()).abs(),
                  java.util.Date.from(days(-10)),
                  java.util.Date.from(expiry),
                  subject,
                  subjectKeys.getPublic())
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(authority));
      if (purposes.length > 0) {
        builder.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
      }
      return pem(
          builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
    } catch (IOException | OperatorCreationException e) {
      throw new AssertionError(e);
    }
  }
}
