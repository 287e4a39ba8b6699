package io.teraleaf.e2e.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** A database under measurement, with all of its files in one folder. */
public interface Engine extends AutoCloseable {
  String name();

  Path folder();

  Connection connection();

  /** Replaces the table, and returns once its rows are durable and in their columnar form. */
  void load(Table table, Path csv) throws SQLException, IOException;

  @Override
  void close() throws SQLException;
}
