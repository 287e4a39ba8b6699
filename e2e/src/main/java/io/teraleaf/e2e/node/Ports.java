package io.teraleaf.e2e.node;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for servers that must be told theirs. */
public final class Ports {
  private static final Set<Integer> TRIED = ConcurrentHashMap.newKeySet();

  private Ports() {}

  /** It lies below the ephemeral range, so no outgoing connection takes it during a restart. */
  public static int free() throws IOException {
    int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
    if (!TRIED.add(port)) {
      return free();
    }
    try (ServerSocket socket = occupy(port)) {
      return socket.getLocalPort();
    } catch (BindException taken) {
      return free();
    }
  }

  public static ServerSocket occupy(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.ofLiteral(NodeCommand.LOOPBACK));
  }
}
