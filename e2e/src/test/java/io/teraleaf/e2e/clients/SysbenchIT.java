package io.teraleaf.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** sysbench's own scripts, unchanged. */
class SysbenchIT {
  private static final int ROWS = 2000;
  private static final List<String> SCRIPTS =
      List.of(
          "oltp_point_select",
          "oltp_read_only",
          "oltp_read_write",
          "oltp_write_only",
          "oltp_update_index",
          "oltp_update_non_index",
          "select_random_points",
          "select_random_ranges");

  @ParameterizedTest
  @EnumSource
  void everyScriptRuns(Deployment.Shape shape, @TempDir Path folder) throws Exception {
    String sysbench = Tool.SYSBENCH.require();
    try (Deployment database = Deployment.start(shape, folder, node -> node);
        Connection connection = database.connect()) {
      Sql.execute(connection, "CREATE DATABASE sbtest", "USE sbtest");
      Function<String, Program> script =
          name ->
              Program.of(
                      sysbench,
                      name,
                      "--db-driver=mysql",
                      "--mysql-user=root",
                      "--table-size=" + ROWS,
                      "--threads=4")
                  .with(
                      "--mysql-host=" + NodeCommand.LOOPBACK,
                      "--mysql-port=" + database.node(0).port("mysql"))
                  .with("--events=200", "--time=0");
      script.apply("oltp_read_write").with("prepare").succeed();
      for (String name : SCRIPTS) {
        assertThat(script.apply(name).with("run").succeed())
            .containsPattern("transactions:\\s+200 ");
      }
      script.apply("oltp_read_write").with("--db-ps-mode=disable", "run").succeed();
      assertThat(countAndIds(connection)).containsExactly("" + ROWS, "" + ROWS);

      script.apply("oltp_insert").with("run").succeed();
      assertThat(countAndIds(connection)).containsExactly("" + (ROWS + 200), "" + (ROWS + 200));
      script.apply("oltp_delete").with("run").succeed();
      assertThat(Integer.parseInt(countAndIds(connection).getFirst())).isBetween(ROWS, ROWS + 199);
      script.apply("oltp_read_write").with("cleanup").succeed();
      assertThat(Sql.rows(connection, "SHOW TABLES")).isEmpty();
    }
  }

  private static List<String> countAndIds(Connection connection) throws SQLException {
    return Sql.rows(connection, "SELECT COUNT(*), COUNT(DISTINCT id) FROM sbtest1").getFirst();
  }
}
