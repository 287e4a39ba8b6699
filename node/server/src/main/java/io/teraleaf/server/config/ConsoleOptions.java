package io.teraleaf.server.config;

import java.util.List;

/**
 * How browsers reach the console.
 *
 * @param tlsPort its port if clients have TLS; zero picks a free one
 * @param hosts names that it answers to beside the node's own; {@code *.} stands for any beginning
 */
public record ConsoleOptions(int tlsPort, List<String> hosts) {

  public ConsoleOptions {
    hosts = List.copyOf(hosts);
    for (String host : hosts) {
      if (!host.matches("(\\*\\.)?[\\w-]([\\w.-]{0,251}[\\w-])?")) {
        throw new StartRefused(
            "--console-hosts takes names without ports, such as db.example.com or *.example.com, not '"
                + host
                + "'");
      }
    }
  }
}
