package io.teraleaf.server.session;

import io.teraleaf.mysql.handler.Attempt;
import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.mysql.handler.ClientTls;
import io.teraleaf.server.account.Logins;
import io.teraleaf.server.variable.SystemVariables;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The sessions of a node. */
public final class Sessions implements Backend {

  private final Services services;
  private final Supplier<SystemVariables> variables;
  private final Logins logins;
  private final Optional<ClientTls> tls;
  private final long startNanos = System.nanoTime();

  /** The variables are asked for late, because they include the port that the listener took. */
  public Sessions(
      Services services,
      Supplier<SystemVariables> variables,
      Logins logins,
      Optional<ClientTls> tls) {
    this.variables = variables;
    this.services = services;
    this.logins = logins;
    this.tls = tls;
  }

  @Override
  public Optional<ClientTls> tls() {
    return tls;
  }

  @Override
  public long authenticate(Attempt attempt) {
    return logins.authenticate(attempt);
  }

  @Override
  public ScriptSession openSession(Client client) {
    SessionState state =
        new SessionState(services, variables.get(), client, () -> status(client.tls()));
    Session session = new Session(services, state);
    services.processes().add(client.connectionId(), session.process());
    return session;
  }

  @Override
  public String statistics() {
    return "Uptime: %d  Threads: %d  Questions: %d"
        .formatted(
            uptimeSeconds(), services.processes().size(), services.metrics().statementCount());
  }

  private Map<String, String> status(@Nullable SSLSession encryption) {
    return Map.of(
        "Uptime", Long.toString(uptimeSeconds()),
        "Threads_connected", Integer.toString(services.processes().size()),
        "Threads_running",
            Long.toString(
                services.processes().entries().stream()
                    .filter(entry -> entry.info() != null)
                    .count()),
        "Prepared_stmt_count", Integer.toString(services.prepared().count()),
        "Questions", Long.toString(services.metrics().statementCount()),
        "Ssl_cipher", encryption == null ? "" : encryption.getCipherSuite(),
        "Ssl_version", encryption == null ? "" : encryption.getProtocol());
  }

  private long uptimeSeconds() {
    return Duration.ofNanos(System.nanoTime() - startNanos).toSeconds();
  }
}
