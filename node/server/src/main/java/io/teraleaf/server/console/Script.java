package io.teraleaf.server.console;

import com.fasterxml.jackson.core.JsonGenerator;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Failures;
import io.teraleaf.mysql.handler.SessionStatus;
import io.teraleaf.server.session.ScriptSession;
import io.teraleaf.sql.statement.Statement;
import java.io.IOException;
import java.util.Iterator;
import java.util.Optional;

/** Runs the statements of one request in order, until one fails, and reports on each. */
final class Script {
  /**
   * What a page asks for.
   *
   * @param database for a session that this request opens
   * @param connectionId that of the session which the statements rely on, or 0
   * @param download whether this is one query, run again for all of its rows
   */
  record Order(
      String sql, Optional<String> database, long connectionId, long maxRows, boolean download) {}

  private final Order order;
  private final ConsoleSession session;
  private final ScriptSession handler;
  private final EventStream out;
  private final boolean fresh;

  Script(Order order, ConsoleSession session, EventStream out) {
    this.order = order;
    this.session = session;
    this.out = out;
    handler = session.handler;
    fresh = session.fresh;
  }

  /** Hands the session back before the last line, on which the browser may use it again. */
  void run(ConsoleSessions sessions) {
    SessionStatus status;
    boolean goesOn;
    try {
      out.begin();
      runStatements();
    } finally {
      status = handler.status();
      goesOn = sessions.finish(session);
    }
    out.add(
        "end",
        json -> {
          json.writeStringField("database", status.database());
          json.writeBooleanField("inTransaction", goesOn && status.inTransaction());
          json.writeNumberField("connectionId", session.id);
        });
    out.end();
  }

  private void runStatements() {
    String statement = "";
    int start = 0;
    try {
      if (session.tab.isEmpty()) {
        handler.leaveOutOfWorkload();
      }
      if (fresh) {
        order.database().ifPresent(handler::useDatabase);
      }
      requireSameSession();
      for (Iterator<String> all = handler.split(order.sql()); all.hasNext(); ) {
        int from = start + statement.length();
        statement = all.next();
        start = order.sql().indexOf(statement, from);
        if (order.download() && all.hasNext()) {
          throw notOneQuery();
        }
        runStatement(statement, start);
      }
    } catch (RuntimeException | Error thrown) {
      report(Failures.forClient(thrown), statement, start);
    }
  }

  /** What was meant as a part of a lost transaction must not commit by itself. */
  private void requireSameSession() {
    if (order.connectionId() != 0 && (fresh || order.connectionId() != session.id)) {
      throw new SqlException(
          ErrorCode.CLIENT_IDLE,
          "Nothing was run: this tab's session has ended, and any transaction of it was rolled"
              + " back. The next statement runs in a new session");
    }
  }

  private void runStatement(String statement, int start) {
    out.add(
        "statement",
        json -> {
          json.writeNumberField("start", start);
          json.writeNumberField("end", start + statement.length());
        });
    out.flush(handler.timeouts().write());
    Results results =
        order.download()
            ? new Results(handler, out, Long.MAX_VALUE, Long.MAX_VALUE)
            : new Results(handler, out, order.maxRows(), Limits.RESULT_BYTES);
    try {
      results.complete(handler.execute(statement, planned -> admit(planned, results), results));
    } catch (SqlException failure) {
      results.endOneOfSeveral();
      throw failure;
    }
  }

  private void admit(Statement planned, Results results) {
    boolean onlyReads = planned instanceof Statement.Select select && !select.query().hasEffects();
    if (order.download() && !onlyReads) {
      throw notOneQuery();
    }
    results.mayStopEarly(onlyReads);
  }

  private static SqlException notOneQuery() {
    return new SqlException(
        ErrorCode.NOT_SUPPORTED,
        "A download runs its statement again, so that must be one query that changes and locks nothing");
  }

  private void report(SqlException failure, String statement, int start) {
    Optional<ErrorPlaces.Span> place = ErrorPlaces.find(failure, statement, handler.sqlMode());
    out.add(
        "error",
        json -> {
          json.writeNumberField("code", failure.condition().number());
          json.writeStringField("message", failure.getMessage());
          if (place.isPresent()) {
            writePosition(json, start + place.get().start(), place.get().length());
          }
        });
  }

  private static void writePosition(JsonGenerator json, int offset, int length) throws IOException {
    json.writeObjectFieldStart("position");
    json.writeNumberField("offset", offset);
    json.writeNumberField("length", length);
    json.writeEndObject();
  }
}
