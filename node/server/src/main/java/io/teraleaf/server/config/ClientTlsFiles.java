package io.teraleaf.server.config;

import io.teraleaf.cluster.transport.Certificates;
import java.nio.file.Path;

/**
 * The PEM files for TLS with MySQL clients.
 *
 * @param required whether clients without TLS are refused
 */
public record ClientTlsFiles(Path certificate, Path key, boolean required) {
  public Certificates.Sources read() {
    return new Certificates.Sources(
        TlsFiles.read("--tls-cert", certificate), TlsFiles.read("--tls-key", key), null);
  }
}
