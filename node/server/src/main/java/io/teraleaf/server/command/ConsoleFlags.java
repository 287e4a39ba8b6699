package io.teraleaf.server.command;

import io.teraleaf.server.config.ConsoleOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code teraleaf start} for the console. */
final class ConsoleFlags {
  static final int DEFAULT_HTTP_PORT = 8080;
  private static final int DEFAULT_TLS_PORT = 8443;

  @Option(
      names = "--console-port",
      paramLabel = "PORT",
      description =
          "For the console if there is --tls-cert (default: 8443, or a free port if --http-port is not 8080).")
  @Nullable Integer tlsPort;

  @Option(
      names = "--console-hosts",
      paramLabel = "NAME",
      split = ",",
      description = "Host names that the console answers to, beside the node's own.")
  List<String> hosts = new ArrayList<>();

  /** A node with another HTTP port probably shares its machine, so it leaves 8443 alone. */
  ConsoleOptions toOptions(int httpPort) {
    return new ConsoleOptions(
        Objects.requireNonNullElse(tlsPort, httpPort == DEFAULT_HTTP_PORT ? DEFAULT_TLS_PORT : 0),
        hosts.stream().map(String::strip).toList());
  }
}
