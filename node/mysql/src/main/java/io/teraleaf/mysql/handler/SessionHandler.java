package io.teraleaf.mysql.handler;

import io.teraleaf.core.schema.ResultColumn;
import java.util.List;

/**
 * The state of one client. All calls but {@link #cancel} come from the connection's own virtual
 * thread and may block. A {@link SqlException} goes to the client, who stays connected.
 */
public interface SessionHandler extends AutoCloseable {
  Completion execute(String sql, Exchange exchange);

  void useDatabase(String database);

  /** The columns of a table in the current database. */
  List<ResultColumn> columnsOf(String table);

  SessionStatus status();

  Timeouts timeouts();

  /** The client is gone: stops the running statement and any later one. Must not block. */
  void cancel();

  /** Rolls back what is not committed. */
  @Override
  void close();
}
