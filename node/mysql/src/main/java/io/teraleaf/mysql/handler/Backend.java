package io.teraleaf.mysql.handler;

import java.util.Optional;

/** The server behind a listener. Called by many connections at once, each on its own thread. */
public interface Backend {
  /** Empty if clients cannot use TLS. */
  Optional<ClientTls> tls();

  /**
   * Gives the id of the account that a client has proved to be its own. It may block for a while.
   *
   * @throws SqlException if the client is refused
   */
  long authenticate(Attempt attempt);

  /** Starts a session for a client that has logged in, or that has asked for a fresh one. */
  SessionHandler openSession(Client client);

  /** The one line that the {@code status} command of a client prints. */
  String statistics();
}
