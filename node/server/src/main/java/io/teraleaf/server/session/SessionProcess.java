package io.teraleaf.server.session;

import io.teraleaf.mysql.handler.Client;
import io.teraleaf.server.process.ClientProcess;
import io.teraleaf.server.process.ProcessEntry;
import io.teraleaf.sql.text.PasswordText;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows the other sessions what one is doing, and lets them stop it. */
final class SessionProcess implements ClientProcess {
  private record Activity(String command, @Nullable String sql, long sinceNanos) {}

  /** More than any listing shows. */
  private static final int MAX_SHOWN_CHARACTERS = 1 << 17;

  private final Client client;
  private final SessionState state;
  private final Cancellation cancellation;
  private final Supplier<String> statementState;
  private volatile Activity activity;
  private volatile boolean killed;

  SessionProcess(
      Client client,
      SessionState state,
      Cancellation cancellation,
      Supplier<String> statementState) {
    this.client = client;
    this.state = state;
    this.cancellation = cancellation;
    this.statementState = statementState;
    activity = sleep(System.nanoTime());
  }

  void began(String command, String sql, long nowNanos) {
    activity = new Activity(command, sql, nowNanos);
  }

  void ended(long nowNanos) {
    activity = sleep(nowNanos);
  }

  @Override
  public ProcessEntry describe() {
    Activity current = activity;
    return new ProcessEntry(
        client.connectionId(),
        client.user(),
        client.host() + ":" + client.port(),
        state.database,
        killed ? "Killed" : current.command(),
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - current.sinceNanos()),
        current.sql() == null ? "" : statementState.get(),
        current.sql() == null ? null : PasswordText.opening(current.sql(), MAX_SHOWN_CHARACTERS));
  }

  @Override
  public void killQuery() {
    cancellation.cancelCommand();
  }

  @Override
  public void killConnection() {
    killed = true;
    client.disconnect().run();
  }

  private static Activity sleep(long sinceNanos) {
    return new Activity("Sleep", null, sinceNanos);
  }
}
