package io.teraleaf.server.application;

import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.prometheus.client.hotspot.DefaultExports;
import io.teraleaf.server.console.Console;
import io.teraleaf.server.node.Node;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Optional;

/** Health checks, metrics and the way to the console. */
@Singleton
final class HttpRoutes {
  private final NodeApplication application;
  private final CollectorRegistry jvmMetrics = new CollectorRegistry();

  HttpRoutes(NodeApplication application) {
    this.application = application;
    DefaultExports.register(jvmMetrics);
  }

  void register(@Observes Router router) {
    router.get("/health/live").handler(request -> sendHealth(request, true));
    router
        .get("/health/ready")
        .handler(
            request -> sendHealth(request, application.node().filter(Node::isReady).isPresent()));
    router.get("/metrics").blockingHandler(this::sendMetrics, false);
    router.route().handler(this::serveConsole);
  }

  private void serveConsole(RoutingContext request) {
    Optional<Node> node = application.node();
    Optional<Console> console = node.flatMap(Node::console);
    if (console.isPresent()) {
      console.get().servePlain(request.request());
      return;
    }
    request
        .response()
        .setStatusCode(
            node.isPresent()
                ? HttpURLConnection.HTTP_NOT_FOUND
                : HttpURLConnection.HTTP_UNAVAILABLE)
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8")
        .end(
            node.isPresent()
                ? "This node is a leaf. Each aggregator serves the console.\n"
                : "The node is starting or stopping.\n");
  }

  private static void sendHealth(RoutingContext request, boolean up) {
    request
        .response()
        .setStatusCode(up ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE)
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(up ? "{\"status\":\"UP\"}\n" : "{\"status\":\"DOWN\"}\n");
  }

  /** This format has no place for a counter's time of creation, which would become a gauge. */
  private static void write(StringWriter text, CollectorRegistry metrics) throws IOException {
    TextFormat.write004(
        text, metrics.filteredMetricFamilySamples(name -> !name.endsWith("_created")));
  }

  private void sendMetrics(RoutingContext request) {
    StringWriter text = new StringWriter();
    try {
      Optional<Node> node = application.node();
      if (node.isPresent()) {
        write(text, node.get().metrics());
      }
      write(text, jvmMetrics);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    request
        .response()
        .putHeader(HttpHeaders.CONTENT_TYPE, TextFormat.CONTENT_TYPE_004)
        .end(text.toString());
  }
}
