package io.teraleaf.server.account;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate for 127.0.0.1 that has signed itself. */
public record TestCertificate(X509CertificateHolder certificate, PrivateKey key) {
  public static TestCertificate valid(Duration time) throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
    X500Name name = new X500Name("CN=teraleaf");
    Instant now = Instant.now();
    return new TestCertificate(
        new JcaX509v3CertificateBuilder(
                name,
                BigInteger.ONE,
                java.util.Date.from(now.minus(time)),
                java.util.Date.from(now.plus(time)),
                name,
                keys.getPublic())
            .addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())),
        keys.getPrivate());
  }

  public void writeTo(Path certificateFile, Path keyFile) throws IOException {
    write(certificateFile, certificate);
    write(keyFile, new JcaPKCS8Generator(key, null));
  }

  private static void write(Path file, Object content) throws IOException {
    try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      writer.writeObject(content);
    }
  }
}
