package io.teraleaf.server.session;

import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.server.workload.Caller;
import io.teraleaf.server.workload.SlowStatement;
import io.teraleaf.sql.PreparedStatement;
import io.teraleaf.sql.digest.Digests;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.statement.Digest;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.PasswordText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Adds the statements that a client sends to the workload. Those within a CALL count as the CALL.
 */
final class SessionWorkload {
  private static final int MAX_TEXT = SlowStatement.MAX_TEXT_CHARACTERS;

  /** Its key opens the values that are stored with it. */
  private static final Pattern CIPHER =
      Pattern.compile("AES_(?:EN|DE)CRYPT", Pattern.CASE_INSENSITIVE);

  private final Services services;
  private final SessionState state;
  private final Caller caller;

  private @Nullable PlannedStatement planned;
  private @Nullable PreparedStatement prepared;
  private List<Literal> arguments = List.of();
  private long rowsReturned;

  SessionWorkload(Services services, SessionState state, Client client) {
    this.services = services;
    this.state = state;
    caller = new Caller(client.accountId(), client.user());
  }

  /** The statement is a run of a prepared one, by the protocol or by EXECUTE. */
  void executes(PreparedStatement statement, List<Literal> values) {
    if (state.frame == null) {
      prepared = statement;
      arguments = values;
      planned = null;
    }
  }

  void planned(PlannedStatement statement) {
    if (state.frame == null) {
      planned = statement;
    }
  }

  void returned(long rows) {
    rowsReturned += rows;
  }

  void ended(String sql, long nanos, long endNanos, long rowsAffected, @Nullable ErrorCode error) {
    if (state.variables.tracksWorkload()) {
      Digest digest = digest(sql, error);
      services
          .workload()
          .ownShapes()
          .add(caller, digest, nanos, endNanos, error != null, rowsReturned, rowsAffected);
      if (nanos > state.variables.slowNanos()) {
        addSlow(sql, digest, nanos, rowsAffected, error);
      }
    }
    planned = null;
    prepared = null;
    arguments = List.of();
    rowsReturned = 0;
  }

  private Digest digest(String sql, @Nullable ErrorCode error) {
    if (planned != null) {
      return planned.digest();
    }
    return prepared != null
        ? prepared.digest()
        : Digests.ofRefused(
            sql,
            state.sqlMode(),
            state.database,
            Objects.requireNonNullElse(error, ErrorCode.SYNTAX));
  }

  private void addSlow(
      String sql, Digest digest, long nanos, long rowsAffected, @Nullable ErrorCode error) {
    String text = digest.text();
    boolean whole = planned != null && Digests.leavesNothingOut(digest);
    if (planned != null && isAboutRows(planned.statement())) {
      String run = prepared == null ? sql : prepared.sqlWith(arguments, MAX_TEXT);
      String opening = PasswordText.opening(run, MAX_TEXT);
      if (!CIPHER.matcher(opening).find()) {
        text = opening;
        whole = opening.equals(run);
      }
    }
    Client client = state.client();
    Directory directory = services.aggregator().directory();
    services
        .workload()
        .addSlow(
            new SlowStatement(
                ChronoUnit.MICROS.between(Instant.EPOCH, services.wallClock().instant()),
                nanos,
                directory
                    .catalog()
                    .node(directory.claim().node())
                    .map(self -> self.address().toString())
                    .orElse(""),
                client.connectionId(),
                caller,
                client.host() + ":" + client.port(),
                rowsReturned,
                rowsAffected,
                error == null ? 0 : error.number(),
                digest,
                text,
                whole));
  }

  /** The values of any other statement, such as SET, PREPARE or CALL, may become a password. */
  private static boolean isAboutRows(Statement statement) {
    return switch (statement) {
      case Statement.Select _,
          Statement.Insert _,
          Statement.Change _,
          Statement.ChangeSeveral _,
          Statement.LoadData _,
          Statement.Explain _,
          Statement.Profile _ ->
          true;
      default -> false;
    };
  }
}
