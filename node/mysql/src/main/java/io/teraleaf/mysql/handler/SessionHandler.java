package io.teraleaf.mysql.handler;

import io.teraleaf.core.schema.ResultColumn;
import java.util.Iterator;
import java.util.List;

/**
 * The state of one client. All calls but {@link #cancel} come one at a time, though not always on
 * the same thread, and may block. A {@link SqlException} goes to the client, who stays connected.
 */
public interface SessionHandler extends AutoCloseable {
  /** A command has arrived. Whatever interrupted an earlier one must not reach it. */
  void beginCommand();

  Completion execute(String sql, Exchange exchange);

  /** The statements of a text, of which there is at least one. */
  Iterator<String> split(String text);

  PreparedHandler prepare(String sql);

  ColumnKeys keysOf(ResultColumn.Origin column);

  void useDatabase(String database);

  /** The columns of a table in the current database. */
  List<ResultColumn> columnsOf(String table);

  SessionStatus status();

  Timeouts timeouts();

  default Encodings encodings() {
    return Encodings.UTF8;
  }

  /** The client is gone: stops the running statement and any later one. Must not block. */
  void cancel();

  /** Rolls back what is not committed. */
  @Override
  void close();
}
