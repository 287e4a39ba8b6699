package io.teraleaf.server.console;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.mysql.MySqlListener;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.server.session.Sessions;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The console's open sessions. Only {@link #finish} and the two ways of stopping block. */
final class ConsoleSessions {
  private static final System.Logger LOG = System.getLogger(ConsoleSessions.class.getName());
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(10);

  /** The other end of a request. */
  record Peer(InetAddress address, int port, @Nullable SSLSession tls) {}

  private final Sessions backend;
  private final MySqlListener listener;
  private final Executor threads;
  private final LongSupplier nanoTime;
  private final Map<Long, ConsoleSession> open = new HashMap<>();

  private boolean stopping;

  ConsoleSessions(
      Sessions backend, MySqlListener listener, Executor threads, LongSupplier nanoTime) {
    this.backend = backend;
    this.listener = listener;
    this.threads = threads;
    this.nanoTime = nanoTime;
  }

  /** Gives a request the session of its tab, or a side session, until it calls {@link #finish}. */
  synchronized ConsoleSession begin(
      SignIn signIn, Optional<String> tab, Peer peer, EventStream answer) {

    ConsoleSession session =
        tab.flatMap(name -> find(signIn, name)).orElseGet(() -> open(signIn, tab, peer));
    if (session.running != null) {
      throw new Refusal(HttpResponseStatus.CONFLICT, "This tab is still running a statement");
    }
    session.running = answer;
    session.handler.beginCommand();
    return session;
  }

  private ConsoleSession open(SignIn signIn, Optional<String> tab, Peer peer) {
    makeRoom(signIn, tab.isPresent());
    long id;
    try {
      id = listener.admitGuest();
    } catch (SqlException full) {
      throw new Refusal(HttpResponseStatus.SERVICE_UNAVAILABLE, full);
    }
    Client client =
        new Client(
            id,
            signIn.attempt().user(),
            signIn.accountId(),
            peer.address().getHostAddress(),
            peer.port(),
            peer.tls(),
            false,
            CharacterSet.UTF8MB4,
            () -> kill(id));
    try {
      ConsoleSession session = new ConsoleSession(id, signIn, tab, backend.openSession(client));
      open.put(id, session);
      return session;
    } catch (RuntimeException e) {
      listener.releaseGuest();
      throw e;
    }
  }

  private void makeRoom(SignIn signIn, boolean forTab) {
    if (stopping) {
      throw new Refusal(
          HttpResponseStatus.SERVICE_UNAVAILABLE,
          new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress"));
    }
    if (open.size() >= Limits.SESSIONS) {
      throw new Refusal(
          HttpResponseStatus.SERVICE_UNAVAILABLE,
          "The console has reached its limit of " + Limits.SESSIONS + " sessions");
    }
    long ofAccount =
        open.values().stream()
            .filter(session -> !session.ended && session.signIn.accountId() == signIn.accountId())
            .count();
    if (ofAccount >= Limits.SESSIONS_OF_ACCOUNT) {
      throw new Refusal(
          HttpResponseStatus.TOO_MANY_REQUESTS,
          "An account may have " + Limits.SESSIONS_OF_ACCOUNT + " sessions of the console at once");
    }
    List<ConsoleSession> alike =
        of(signIn).filter(session -> session.tab.isPresent() == forTab).toList();
    int limit = forTab ? Limits.TABS_OF_SIGN_IN : Limits.SIDE_SESSIONS_OF_SIGN_IN;
    if (alike.size() >= limit) {
      // A tab that has crashed never says that it is gone.
      end(
          alike.stream()
              .filter(session -> session.running == null && !session.inTransaction)
              .min(Comparator.comparingLong(session -> session.idleSinceNanos))
              .orElseThrow(() ->
                  new Refusal(
                      HttpResponseStatus.TOO_MANY_REQUESTS,
                      "A sign-in may have %d %s at once"
                          .formatted(
                              limit,
                              forTab
                                  ? "tabs with a running statement or an open transaction"
                                  : "listings running"))));
    }
  }

  /** Takes a session back, and tells whether it goes on. If not, it is closed on return. */
  boolean finish(ConsoleSession session) {
    synchronized (this) {
      session.running = null;
      session.fresh = false;
      session.inTransaction = session.handler.status().inTransaction();
      session.idleSinceNanos = nanoTime.getAsLong();
      session.idleLimit = session.handler.timeouts().idle();
      session.ended |= session.tab.isEmpty() || (stopping && !session.inTransaction);
      if (!session.ended) {
        return true;
      }
    }
    close(session);
    return false;
  }

  synchronized void cancel(SignIn signIn, String tab) {
    find(signIn, tab)
        .filter(session -> session.running != null)
        .ifPresent(session -> session.handler.killQuery());
  }

  /** Stops a request whose browser has gone, but never a later one. */
  synchronized void cancel(ConsoleSession session, EventStream answer) {
    if (answer.equals(session.running)) {
      session.handler.killQuery();
    }
  }

  synchronized void end(SignIn signIn, String tab) {
    find(signIn, tab).ifPresent(this::end);
  }

  synchronized void endAllOf(SignIn signIn) {
    of(signIn).toList().forEach(this::end);
  }

  synchronized boolean isRunningFor(SignIn signIn) {
    return of(signIn).anyMatch(session -> session.running != null);
  }

  /** Ends the sessions that have been idle for too long, and keeps the others' answers alive. */
  void tend() {
    List<EventStream> answers = new ArrayList<>();
    synchronized (this) {
      long now = nanoTime.getAsLong();
      for (ConsoleSession session : List.copyOf(open.values())) {
        if (session.running != null) {
          answers.add(session.running);
        } else if (now - session.idleSinceNanos > session.idleLimit.toNanos()) {
          end(session);
        }
      }
    }
    answers.forEach(EventStream::keepAlive);
  }

  private synchronized void kill(long id) {
    Optional.ofNullable(open.get(id)).ifPresent(this::end);
  }

  private void end(ConsoleSession session) {
    if (session.ended) {
      return;
    }
    session.ended = true;
    session.handler.cancel();
    if (session.running != null) {
      session.running.hurry();
    } else {
      threads.execute(() -> close(session));
    }
  }

  private void close(ConsoleSession session) {
    try {
      session.handler.close();
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.DEBUG, "A leaf was not told of a rollback", e);
    } finally {
      listener.releaseGuest();
      synchronized (this) {
        open.remove(session.id);
        notifyAll();
      }
    }
  }

  private Stream<ConsoleSession> of(SignIn signIn) {
    return open.values().stream()
        .filter(session -> !session.ended && session.signIn.equals(signIn));
  }

  private Optional<ConsoleSession> find(SignIn signIn, String tab) {
    return of(signIn).filter(session -> session.tab.equals(Optional.of(tab))).findAny();
  }

  /** Opens no more sessions, and ends each once it is between requests and transactions. */
  synchronized void dismiss() {
    stopping = true;
    open.values().stream()
        .filter(session -> session.running == null && !session.inTransaction)
        .toList()
        .forEach(this::end);
  }

  /** Tells whether all sessions were closed in time. */
  synchronized boolean awaitClosed(long deadlineNanos) {
    try {
      while (!open.isEmpty() && deadlineNanos - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return open.isEmpty();
  }

  synchronized void endAll() {
    stopping = true;
    List.copyOf(open.values()).forEach(this::end);
    if (!awaitClosed(System.nanoTime() + CLOSE_LIMIT.toNanos())) {
      LOG.log(System.Logger.Level.WARNING, "A statement of the console did not stop in time");
    }
  }
}
