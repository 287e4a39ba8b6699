package io.teraleaf.server.console;

import io.teraleaf.server.session.ScriptSession;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database session that requests take turns to use: that of a tab's editor, or a side session,
 * which lasts for one request. Its owner, {@link ConsoleSessions}, guards the fields with its lock.
 */
final class ConsoleSession {
  final long id;
  final SignIn signIn;
  final Optional<String> tab;
  final ScriptSession handler;

  /** The answer to the request that has the session. */
  @Nullable EventStream running;

  boolean fresh = true;

  /** It takes no more requests, and is closed as soon as none has it. */
  boolean ended;

  boolean inTransaction;
  long idleSinceNanos;
  Duration idleLimit = Duration.ZERO;

  ConsoleSession(long id, SignIn signIn, Optional<String> tab, ScriptSession handler) {
    this.id = id;
    this.signIn = signIn;
    this.tab = tab;
    this.handler = handler;
  }
}
