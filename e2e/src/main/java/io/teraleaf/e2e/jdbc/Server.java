package io.teraleaf.e2e.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Something that takes connections. */
public interface Server {
  Connection connect() throws SQLException;
}
