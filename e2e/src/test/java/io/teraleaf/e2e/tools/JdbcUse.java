package io.teraleaf.e2e.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.teraleaf.e2e.jdbc.Sql;
import java.sql.BatchUpdateException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What applications do with a JDBC driver, beyond single statements. */
final class JdbcUse {
  private static final int BATCH_ROWS = 50;
  private static final int WORKERS = 16;

  private JdbcUse() {}

  static void checkBatches(Database database, String driver) throws SQLException {
    try (Connection connection = database.connect(driver)) {
      Sql.execute(
          connection,
          "CREATE TEMPORARY TABLE batch (id INT AUTO_INCREMENT PRIMARY KEY, word VARCHAR(9) UNIQUE)");
      connection.setAutoCommit(false);
      List<String> keys = insertWords(connection);
      assertThat(Sql.rows(connection, "SELECT id FROM batch ORDER BY CAST(word AS SIGNED)"))
          .map(List::getFirst)
          .hasSize(BATCH_ROWS)
          .isEqualTo(keys);
      try (Statement statement = connection.createStatement()) {
        for (int row = 0; row < 5; row++) {
          statement.addBatch("UPDATE batch SET word = word WHERE CAST(word AS SIGNED) < " + row);
        }
        assertThat(statement.executeBatch()).containsExactly(0, 1, 2, 3, 4);
      }
      connection.commit();

      assertThatThrownBy(() -> insertWords(connection))
          .isInstanceOfSatisfying(
              BatchUpdateException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1062));
      Savepoint full = connection.setSavepoint();
      Sql.execute(connection, "DELETE FROM batch");
      connection.rollback(full);
      assertThat(Sql.value(connection, "SELECT COUNT(*) FROM batch")).isEqualTo("" + BATCH_ROWS);
    }
  }

  private static List<String> insertWords(Connection connection) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO batch (word) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      for (int row = 0; row < BATCH_ROWS; row++) {
        insert.setString(1, "" + row);
        insert.addBatch();
      }
      insert.executeBatch();
      List<String> keys = new ArrayList<>();
      try (ResultSet generated = insert.getGeneratedKeys()) {
        while (generated.next()) {
          keys.add(generated.getString(1));
        }
      }
      return keys;
    }
  }

  static void checkCall(Database shop, String driver) throws SQLException {
    try (Connection connection = shop.connect(driver);
        CallableStatement call = connection.prepareCall("{call spent(?, ?, ?)}")) {
      call.setInt("who", 1);
      call.registerOutParameter(2, Types.DECIMAL);
      call.registerOutParameter(3, Types.VARCHAR);
      call.setString(3, "much");
      call.execute();
      assertThat(call.getBigDecimal(2)).isEqualTo("12.50");
      assertThat(call.getString(3)).isEqualTo("much!");
    }
  }

  /** More workers than connections, each of which leaves its connection in an unusual state. */
  static void checkPool(Database database, String driver) throws Exception {
    try (HikariDataSource pool = new HikariDataSource();
        ExecutorService threads = Executors.newCachedThreadPool();
        Connection other = database.connect(driver)) {
      Sql.execute(other, "CREATE TABLE counter (n INT)", "INSERT INTO counter VALUES (0)");
      pool.setJdbcUrl(database.url(driver));
      pool.setUsername("root");
      Callable<Integer> worker = () -> countOnce(pool);
      for (Future<Integer> isolation : threads.invokeAll(Collections.nCopies(WORKERS, worker))) {
        assertThat(isolation.get()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
      }
      assertThat(Sql.value(other, "SELECT n FROM counter")).isEqualTo("" + WORKERS);
    }
  }

  private static int countOnce(HikariDataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      int isolation = connection.getTransactionIsolation();
      Sql.execute(connection, "UPDATE counter SET n = n + 1");
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      connection.setReadOnly(true);
      connection.setAutoCommit(false);
      assertThat(Sql.value(connection, "SELECT n > 0 FROM counter")).isEqualTo("1");
      return isolation;
    }
  }
}
