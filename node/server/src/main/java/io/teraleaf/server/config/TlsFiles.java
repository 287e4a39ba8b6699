package io.teraleaf.server.config;

import io.teraleaf.cluster.transport.Certificates;
import io.teraleaf.cluster.transport.Pem;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The PEM files for mutual TLS between nodes. */
public record TlsFiles(Path certificate, Path key, Path authorities) {
  private static final int MAX_FILE_BYTES = 1 << 20;

  /** Follows symbolic links afresh, which is how Kubernetes replaces the files of a Secret. */
  public Certificates.Sources read() {
    return new Certificates.Sources(
        read("--node-tls-cert", certificate),
        read("--node-tls-key", key),
        read("--node-tls-ca", authorities));
  }

  static Pem read(String flag, Path file) {
    String name = "%s '%s'".formatted(flag, file);
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new SqlException(
            ErrorCode.BAD_ARGUMENTS, name + " is larger than " + MAX_FILE_BYTES + " bytes");
      }
      return new Pem(name, new String(bytes, StandardCharsets.ISO_8859_1));
    } catch (IOException e) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS, name + " cannot be read: " + e.getClass().getSimpleName(), e);
    }
  }
}
