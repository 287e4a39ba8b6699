package io.teraleaf.server.console;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Certificates;
import io.teraleaf.server.config.StartRefused;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.SSLOptions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;

/** The console's own port, which shows the certificate that MySQL clients see. */
final class TlsPort implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(TlsPort.class.getName());
  private static final Set<String> PROTOCOLS = Set.of("TLSv1.3", "TLSv1.2");
  private static final int FILE_READERS = 2;
  private static final int IDLE_MINUTES = 30;

  /** A browser also sends the cookies of the host's other servers. */
  private static final int HEADER_BYTES = 20 << 10;

  private final Certificates certificates;
  private final Vertx vertx;
  private final HttpServer server;
  private KeyManagerFactory shown;

  TlsPort(Address address, Certificates certificates, Handler<HttpServerRequest> handler) {
    this.certificates = certificates;
    shown = certificates.keys();
    vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(FILE_READERS)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                    new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    server =
        vertx
            .createHttpServer(
                new HttpServerOptions()
                    .setSsl(true)
                    .setMaxHeaderSize(HEADER_BYTES)
                    .setKeyCertOptions(KeyCertOptions.wrap(shown))
                    .setEnabledSecureTransportProtocols(PROTOCOLS)
                    .setIdleTimeout(IDLE_MINUTES)
                    .setIdleTimeoutUnit(TimeUnit.MINUTES))
            .exceptionHandler(e -> LOG.log(System.Logger.Level.DEBUG, "A handshake failed", e))
            .requestHandler(handler);
    try {
      await(server.listen(address.port(), address.host()));
    } catch (CompletionException e) {
      close();
      throw new StartRefused(
          "Cannot listen for the console on %s (--console-port): %s"
              .formatted(address, Objects.requireNonNullElse(e.getCause(), e).getMessage()),
          e);
    }
  }

  int port() {
    return server.actualPort();
  }

  /** Shows new connections the certificate that was loaded last. For one thread. */
  void refresh() {
    KeyManagerFactory latest = certificates.keys();
    if (!latest.equals(shown)) {
      await(
          server.updateSSLOptions(
              new SSLOptions()
                  .setKeyCertOptions(KeyCertOptions.wrap(latest))
                  .setEnabledSecureTransportProtocols(PROTOCOLS),
              true));
      shown = latest;
    }
  }

  private static void await(Future<?> step) {
    step.toCompletionStage().toCompletableFuture().join();
  }

  @Override
  public void close() {
    await(vertx.close());
  }
}
