package io.teraleaf.server.config;

import java.util.HashMap;
import java.util.Map;

/** The ports of a node. Zero picks a free one. */
public record Ports(int mysql, int http, int node) {
  public static final Ports ANY_FREE = new Ports(0, 0, 0);

  private static final int MAX_PORT = 65_535;

  public Ports {
    // Vert.x would let two listeners share a port and hand each of them every other client.
    Map<Integer, String> flags = new HashMap<>();
    claim(flags, "--port", mysql);
    claim(flags, "--http-port", http);
    claim(flags, "--node-port", node);
  }

  /** Fails unless the console can have this port beside the others. */
  void checkConsolePort(int port) {
    Map<Integer, String> flags = new HashMap<>();
    flags.put(mysql, "--port");
    flags.put(http, "--http-port");
    flags.put(node, "--node-port");
    claim(flags, "--console-port", port);
  }

  private static void claim(Map<Integer, String> flags, String flag, int port) {
    if (port < 0 || port > MAX_PORT) {
      throw new StartRefused("%s must be from 0 to %d, not %d".formatted(flag, MAX_PORT, port));
    }
    String other = flags.put(port, flag);
    if (other != null && port != 0) {
      throw new StartRefused("%s and %s are both %d".formatted(other, flag, port));
    }
  }
}
