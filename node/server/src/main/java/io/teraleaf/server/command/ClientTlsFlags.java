package io.teraleaf.server.command;

import io.teraleaf.server.config.ClientTlsFiles;
import io.teraleaf.server.config.StartRefused;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code teraleaf start} for TLS with MySQL clients. */
final class ClientTlsFlags {
  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "The certificate chain that MySQL clients and browsers are shown.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its private key. Both are PEM files, and are reloaded.")
  @Nullable Path key;

  @Option(names = "--require-tls", description = "Refuses MySQL clients that do not use TLS.")
  boolean required;

  Optional<ClientTlsFiles> toFiles() {
    if (certificate != null && key != null) {
      return Optional.of(new ClientTlsFiles(certificate, key, required));
    }
    if (certificate != null || key != null || required) {
      throw new StartRefused("TLS for clients needs both --tls-cert and --tls-key");
    }
    return Optional.empty();
  }
}
