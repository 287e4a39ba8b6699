package io.teraleaf.operator.application;

import io.prometheus.client.exporter.common.TextFormat;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;

/** The operator's health checks and metrics. */
@Singleton
final class HttpRoutes {
  private final OperatorApplication application;

  HttpRoutes(OperatorApplication application) {
    this.application = application;
  }

  void register(@Observes Router router) {
    router.get("/health/live").handler(this::sendHealth);
    router.get("/health/ready").handler(this::sendHealth);
    router.get("/metrics").blockingHandler(this::sendMetrics, false);
  }

  private void sendHealth(RoutingContext request) {
    boolean up = application.isHealthy();
    request
        .response()
        .setStatusCode(up ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE)
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(up ? "{\"status\":\"UP\"}\n" : "{\"status\":\"DOWN\"}\n");
  }

  private void sendMetrics(RoutingContext request) {
    StringWriter text = new StringWriter();
    try {
      // This format has no place for a counter's time of creation, which would become a gauge.
      TextFormat.write004(
          text,
          application.registry().filteredMetricFamilySamples(name -> !name.endsWith("_created")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    request
        .response()
        .putHeader(HttpHeaders.CONTENT_TYPE, TextFormat.CONTENT_TYPE_004)
        .end(text.toString());
  }
}
