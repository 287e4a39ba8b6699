package io.teraleaf.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.server.TestCluster;
import io.teraleaf.server.node.Node;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.nio.file.Path;

/** A node, with an HTTP server in the place of Quarkus's. */
final class ConsoleServer implements AutoCloseable {
  final TestCluster cluster;
  private final Vertx vertx = Vertx.vertx();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port;

  ConsoleServer(Path folder) {
    cluster = TestCluster.single(folder);
    port = listenFor(cluster.aggregator());
  }

  int listenFor(Node node) {
    Console console = node.console().orElseThrow();
    return vertx
        .createHttpServer()
        .requestHandler(console::servePlain)
        .listen(0, "127.0.0.1")
        .map(HttpServer::actualPort)
        .toCompletionStage()
        .toCompletableFuture()
        .join();
  }

  int port() {
    return port;
  }

  Console console() {
    return cluster.aggregator().console().orElseThrow();
  }

  Caller caller() {
    return caller(port);
  }

  Caller caller(int plainPort) {
    return new Caller(client, "http://127.0.0.1:" + plainPort);
  }

  Caller root() throws Exception {
    return caller().signedIn("root", TestCluster.ROOT_PASSWORD);
  }

  /** Sends a request's text as it is, which no client library would, and gives the answer's. */
  String raw(String requestLine, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String request =
          requestLine + " HTTP/1.1\r\nConnection: close\r\n" + String.join("\r\n", headers);
      socket.getOutputStream().write((request + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
    cluster.close();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }
}
