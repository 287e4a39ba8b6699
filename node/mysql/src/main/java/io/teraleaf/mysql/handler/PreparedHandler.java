package io.teraleaf.mysql.handler;

import io.teraleaf.core.schema.ResultColumn;
import java.util.List;

/** A statement that a session has prepared. It is used as the session is, and closed before it. */
public interface PreparedHandler extends AutoCloseable {
  int parameterCount();

  /** The columns as far as they are known without arguments; each run describes its own. */
  List<ResultColumn> columns();

  Completion execute(List<Argument> arguments, Exchange exchange);

  @Override
  void close();
}
