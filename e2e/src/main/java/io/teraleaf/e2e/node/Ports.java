package io.teraleaf.e2e.node;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for servers that must be told theirs. */
public final class Ports {
  private Ports() {}

  /** It lies below the ephemeral range, so no outgoing connection takes it during a restart. */
  public static int free() throws IOException {
    try (ServerSocket socket = occupy(ThreadLocalRandom.current().nextInt(20_000, 32_000))) {
      return socket.getLocalPort();
    } catch (BindException taken) {
      return free();
    }
  }

  public static ServerSocket occupy(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.ofLiteral(NodeCommand.LOOPBACK));
  }
}
