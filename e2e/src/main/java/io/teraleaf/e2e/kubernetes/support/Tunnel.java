package io.teraleaf.e2e.kubernetes.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback port that leads into another network, through one process for each connection. */
public final class Tunnel implements AutoCloseable {
  private static final String RELAY =
      """
      exec 3<>"/dev/tcp/$0/$1" || exit
      cat <&0 >&3 & up=$!
      cat <&3 & down=$!
      wait -n
      kill "$up" "$down"
      """;

  private final ServerSocket listener;
  private final List<String> command;
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();

  /**
   * @param entrance the words that run a command in the other network, with its input and output
   */
  public Tunnel(ServerSocket listener, List<String> entrance, String host, int port) {
    this.listener = listener;
    command = new ArrayList<>(entrance);
    Collections.addAll(command, "bash", "-c", RELAY, host, Integer.toString(port));
    Thread.ofPlatform().daemon().start(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket connection = listener.accept();
        connections.add(connection);
        Thread.ofPlatform().daemon().start(() -> relay(connection));
      }
    } catch (IOException closed) {
      // That is how a tunnel ends.
    }
  }

  private void relay(Socket connection) {
    try (connection) {
      connection.setTcpNoDelay(true);
      Process relay =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
      InputStream requests = connection.getInputStream();
      Thread.ofPlatform().daemon().start(() -> pump(requests, relay.getOutputStream()));
      pump(relay.getInputStream(), connection.getOutputStream());
    } catch (IOException e) {
      System.err.println("A tunnel dropped a connection: " + e);
    } finally {
      connections.remove(connection);
    }
  }

  private static void pump(InputStream from, OutputStream to) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      for (int length = from.read(buffer); length >= 0; length = from.read(buffer)) {
        to.write(buffer, 0, length);
        to.flush();
      }
    } catch (IOException ended) {
      // One side has gone, and the other now learns of it.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket connection : connections) {
      connection.close();
    }
  }
}
