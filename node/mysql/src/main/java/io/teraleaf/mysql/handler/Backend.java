package io.teraleaf.mysql.handler;

import java.util.Optional;

/** The server behind a listener. Called by many connections at once, each on its own thread. */
public interface Backend {
  /** The password of a user, or nothing if there is no such user. */
  Optional<Password> passwordOf(String user);

  /** Starts a session for a client that has logged in, or that has asked for a fresh one. */
  SessionHandler openSession(Client client);

  /** The one line that the {@code status} command of a client prints. */
  String statistics();
}
