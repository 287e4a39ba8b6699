package io.teraleaf.cluster.transport;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The text of a PEM file, with the name by which errors know it. */
public record Pem(String name, String text) {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 1, 0};

  private record Block(String label, String body) {
    byte[] bytes() {
      return Base64.getMimeDecoder().decode(body);
    }
  }

  private List<Block> blocks(String labelEnd) {
    List<Block> blocks =
        BLOCK
            .matcher(text)
            .results()
            .map(found -> new Block(found.group(1), found.group(2)))
            .toList();
    if (blocks.size() != text.split("-----B", -1).length - 1) {
      throw fault("is cut short");
    }
    List<Block> wanted = blocks.stream().filter(block -> block.label().endsWith(labelEnd)).toList();
    if (wanted.isEmpty()) {
      throw fault("holds no " + labelEnd.toLowerCase(Locale.ROOT) + " in PEM form");
    }
    return wanted;
  }

  List<X509Certificate> certificates() {
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      List<X509Certificate> certificates = new ArrayList<>();
      for (Block block : blocks("CERTIFICATE")) {
        certificates.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block.bytes())));
      }
      return certificates;
    } catch (CertificateException | IllegalArgumentException e) {
      throw fault("holds a damaged certificate");
    }
  }

  /** Reads PKCS #8, or the older forms for RSA (PKCS #1) and elliptic curves (SEC 1). */
  PrivateKey privateKey(PublicKey counterpart) {
    Block block = blocks("PRIVATE KEY").getFirst();
    if (block.label().startsWith("ENCRYPTED") || block.body().contains("Proc-Type:")) {
      throw fault("holds a key with a passphrase, which is not supported");
    }
    try {
      byte[] pkcs8 =
          block.label().equals("PRIVATE KEY")
              ? block.bytes()
              : element(
                  SEQUENCE,
                  VERSION_ZERO,
                  algorithmOf(counterpart),
                  element(OCTET_STRING, block.bytes()));
      return KeyFactory.getInstance(counterpart.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw fault("holds a damaged key, or not the certificate's kind of key");
    }
  }

  /** The first element of the key's DER sequence, which is all that PKCS #8 adds to the others. */
  private static byte[] algorithmOf(PublicKey key) {
    byte[] encoded = key.getEncoded();
    int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7F : 0);
    return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    int lengthBytes =
        length < 0x80 ? 0 : Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    out.write(lengthBytes == 0 ? length : 0x80 | lengthBytes);
    for (int i = lengthBytes - 1; i >= 0; i--) {
      out.write(length >> (Byte.SIZE * i));
    }
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  SqlException fault(String what) {
    return new SqlException(ErrorCode.BAD_ARGUMENTS, name + " " + what);
  }

  @Override
  public String toString() {
    return name;
  }
}
