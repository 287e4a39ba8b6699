package io.teraleaf.server.console;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Certificates;
import io.teraleaf.mysql.MySqlListener;
import io.teraleaf.server.account.Logins;
import io.teraleaf.server.config.HostName;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.session.Sessions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The console of an aggregator. Without TLS it answers on the node's HTTP port. With TLS it has a
 * port of its own, and the HTTP port only points there.
 */
public final class Console implements AutoCloseable {
  private static final Duration TENDING_INTERVAL = Duration.ofSeconds(1);

  /** Platform threads, since the statement that a call cancels may hold every carrier. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("console-", 1).daemon().factory());

  private final Worker tender = new Worker("console-expiry", TENDING_INTERVAL);
  private final AtomicLong skippedNanos = new AtomicLong();
  private final ConsoleSessions sessions;
  private final SignIns signIns;
  private final SiteGuard guard;
  private final Api api;
  private final Optional<TlsPort> tlsPort;

  /** The listener counts the console's sessions among its connections. */
  public Console(
      NodeConfig config,
      Sessions backend,
      Logins logins,
      MySqlListener listener,
      Optional<Certificates> certificates) {
    sessions = new ConsoleSessions(backend, listener, threads, this::nanoTime);
    signIns = new SignIns(logins, sessions, this::nanoTime);
    api = new Api(signIns, sessions, threads);
    List<String> names = new ArrayList<>(config.console().hosts());
    names.add(HostName.orElse(config.host()));
    names.add(config.cluster().hostName());
    config.cluster().advertise().ifPresent(address -> names.add(address.host()));
    guard =
        new SiteGuard(() ->
            Stream.concat(
                names.stream(), certificates.stream().flatMap(kept -> kept.names().stream())));
    tlsPort =
        certificates.map(kept ->
            new TlsPort(
                new Address(config.host(), config.console().tlsPort()),
                kept,
                request -> guarded(request, this::serve)));
    tender.start(() -> {
      tend();
      tlsPort.ifPresent(TlsPort::refresh);
      return true;
    });
  }

  private long nanoTime() {
    return System.nanoTime() + skippedNanos.get();
  }

  /** Lets tests see what expires without waiting for it. */
  void skip(Duration time) {
    skippedNanos.addAndGet(time.toNanos());
    tend();
  }

  private void tend() {
    signIns.expire();
    sessions.tend();
  }

  public Optional<Integer> tlsPort() {
    return tlsPort.map(TlsPort::port);
  }

  /** Answers a request to the node's HTTP port. For its event loop, and does not block. */
  public void servePlain(HttpServerRequest request) {
    guarded(request, tlsPort.isPresent() ? this::pointToTls : this::serve);
  }

  private void guarded(HttpServerRequest request, Consumer<HttpServerRequest> handler) {
    try {
      guard.check(request);
      handler.accept(request);
    } catch (RuntimeException failure) {
      Refusal.of(failure).sendTo(request);
    }
  }

  private void serve(HttpServerRequest request) {
    if (Api.isFor(request)) {
      api.serve(request);
    } else {
      ConsoleFiles.serve(request);
    }
  }

  private void pointToTls(HttpServerRequest request) {
    String address =
        "https://"
            + requireNonNull(request.authority()).host()
            + ":"
            + tlsPort().orElseThrow()
            + "/";
    boolean page = "/".equals(request.path());
    if (page) {
      request.response().putHeader("Location", address);
    }
    throw new Refusal(
        page ? HttpResponseStatus.FOUND : HttpResponseStatus.FORBIDDEN,
        "This node has TLS, so its console is at " + address);
  }

  /** Opens no more sessions, and ends each once it is between statements and transactions. */
  public void dismiss() {
    sessions.dismiss();
  }

  /** Returns when the dismissed sessions are gone, or at this {@link System#nanoTime}. */
  public void awaitDismissed(long deadlineNanos) {
    boolean _ = sessions.awaitClosed(deadlineNanos);
  }

  /** Cancels the statements and rolls back the transactions. */
  @Override
  public void close() {
    tender.close();
    sessions.endAll();
    tlsPort.ifPresent(TlsPort::close);
  }
}
