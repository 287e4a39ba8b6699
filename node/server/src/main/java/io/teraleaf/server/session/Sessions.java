package io.teraleaf.server.session;

import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.mysql.handler.Password;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.server.variable.SystemVariables;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The sessions of a node, all of which belong to {@code root}. */
public final class Sessions implements Backend {
  private static final String ROOT = "root";

  private final Services services;
  private final Supplier<SystemVariables> variables;
  private final Password rootPassword;
  private final long startNanos = System.nanoTime();

  /** The variables are asked for late, because they include the port that the listener took. */
  public Sessions(Services services, Supplier<SystemVariables> variables, String rootPassword) {
    this.variables = variables;
    this.services = services;
    this.rootPassword = new Password(rootPassword);
  }

  @Override
  public Optional<Password> passwordOf(String user) {
    return user.equals(ROOT) ? Optional.of(rootPassword) : Optional.empty();
  }

  @Override
  public SessionHandler openSession(Client client) {
    SessionState state = new SessionState(services, variables.get(), client, this::status);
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

  private Map<String, String> status() {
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
        "Ssl_cipher", "");
  }

  private long uptimeSeconds() {
    return Duration.ofNanos(System.nanoTime() - startNanos).toSeconds();
  }
}
