package io.teraleaf.operator.database;

import java.util.List;

/** A connection, for one thread. Its methods fail with {@link DatabaseException}. */
public interface Session extends AutoCloseable {
  List<Row> query(String sql);

  void execute(String sql);

  @Override
  void close();
}
