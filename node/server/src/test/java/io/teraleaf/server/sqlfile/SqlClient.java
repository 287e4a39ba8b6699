package io.teraleaf.server.sqlfile;

import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import io.teraleaf.server.TestCluster;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connection that sends the statements of a SQL file as its variant asks. */
final class SqlClient implements AutoCloseable {
  /** With local state the driver neither asks questions of its own nor answers for the server. */
  private static final String OPTIONS =
      "test?allowLoadLocalInfile=true&useLocalSessionState=true&useAffectedRows=true"
          + "&useServerPrepStmts=true&emulateUnsupportedPstmts=false"
          + "&processEscapeCodesForPrepStmts=false";

  private static final Pattern PREPARABLE =
      Pattern.compile("(?i)^(SELECT|INSERT|REPLACE|UPDATE|DELETE)\\b");
  private static final Pattern CREATE_TABLE =
      Pattern.compile("(?i)^CREATE\\s+(?=(REFERENCE\\s+)?(TEMPORARY\\s+)?TABLE\\b)");
  private static final Pattern LOADED_FILE = Pattern.compile("(?i)\\bINFILE\\s+'([^']*)'");

  /** What a statement gave: rows, or else a count. */
  record Reply(@Nullable List<String> rows, long affectedRows) {}

  private final Connection connection;
  private final Variant variant;
  private final Map<String, byte[]> files;

  SqlClient(TestCluster cluster, Variant variant, Map<String, byte[]> files, String user)
      throws SQLException {
    this.variant = variant;
    this.files = files;
    String password = user.equals("root") ? TestCluster.ROOT_PASSWORD : user;
    connection = TestCluster.connect(cluster.aggregator(), "mysql", OPTIONS, user, password);
    send(variant.settings());
  }

  long id() throws SQLException {
    return connection.unwrap(JdbcConnection.class).getId();
  }

  Reply send(String sql) throws SQLException {
    if (variant.prepared() && PREPARABLE.matcher(sql).find() && !sql.contains("?")) {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        return replyOf(statement, statement.execute(), true);
      }
    }
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      Matcher loaded = LOADED_FILE.matcher(sql);
      byte[] content = loaded.find() ? files.get(loaded.group(1)) : null;
      if (content != null) {
        statement
            .unwrap(JdbcStatement.class)
            .setLocalInfileInputStream(new ByteArrayInputStream(content));
      }
      return replyOf(statement, statement.execute(withTableType(sql)), false);
    }
  }

  private String withTableType(String sql) {
    return variant.storage() == Variant.Storage.ROWSTORE
        ? CREATE_TABLE.matcher(sql).replaceFirst("CREATE ROWSTORE ")
        : sql;
  }

  private static Reply replyOf(Statement statement, boolean hasRows, boolean binary)
      throws SQLException {
    if (!hasRows) {
      return new Reply(null, statement.getLargeUpdateCount());
    }
    try (ResultSet result = statement.getResultSet()) {
      return new Reply(Rows.read(result, binary), -1);
    }
  }

  /** Closes the socket without a word to the server, also in the middle of a statement. */
  void drop() throws SQLException {
    connection.abort(Runnable::run);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
