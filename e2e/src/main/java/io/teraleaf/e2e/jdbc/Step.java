package io.teraleaf.e2e.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;

/** Some statements that a client runs again and again. */
public interface Step {
  void run(Connection connection, Random random) throws SQLException;
}
