package io.teraleaf.e2e.node;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Reads a node's HTTP routes. */
public final class Http {
  private Http() {}

  public static HttpResponse<String> get(NodeProcess node, String path)
      throws IOException, InterruptedException {
    URI address = URI.create("http://" + node.bind() + ":" + node.port("http") + path);
    try {
      return node.command().host().reach(() -> get(address));
    } catch (IOException | InterruptedException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IOException("Cannot reach " + address, e);
    }
  }

  private static HttpResponse<String> get(URI address) throws IOException, InterruptedException {
    try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      return client.send(
          HttpRequest.newBuilder(address).timeout(Duration.ofSeconds(30)).build(),
          HttpResponse.BodyHandlers.ofString());
    }
  }
}
