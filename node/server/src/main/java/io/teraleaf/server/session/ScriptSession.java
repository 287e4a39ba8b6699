package io.teraleaf.server.session;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import java.util.function.Consumer;

/** A session for a client within the node, which may know more than the MySQL protocol tells. */
public interface ScriptSession extends SessionHandler {
  /** Runs a statement, unless {@code admit}, which sees each plan of it first, throws. */
  Completion execute(String sql, Consumer<Statement> admit, Exchange exchange);

  /** What SHOW WARNINGS would list. */
  List<Warnings.Entry> warnings();

  SqlMode sqlMode();

  /** As KILL QUERY does. For any thread, and does not block. */
  void killQuery();

  /** As {@code SET workload_tracking = OFF}, so that the polling of pages drowns no ranking. */
  void leaveOutOfWorkload();
}
