package io.teraleaf.e2e.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Ports;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A throwaway MySQL server on a loopback port. */
record ReferenceServer(Process process, int port) implements AutoCloseable {
  static ReferenceServer start(Path folder) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Tool.MYSQL_SERVER.require(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("mysql"),
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=OFF"));
    Program.of(command.toArray(String[]::new)).with("--initialize-insecure").succeed();
    int port = Ports.free();
    Collections.addAll(
        command,
        "--bind-address=" + NodeCommand.LOOPBACK,
        "--port=" + port,
        "--socket=mysql.sock",
        "--mysqlx=OFF",
        "--skip-log-bin",
        "--performance-schema=OFF",
        // Some builds of MySQL have another default.
        "--collation-server=utf8mb4_0900_ai_ci",
        "--default-time-zone=+00:00",
        "--sort-buffer-size=64M",
        "--tmp-table-size=512M");
    Path log = folder.resolve("mysql.log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> !process.isAlive() || Files.readString(log).contains("ready for connections"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    return new ReferenceServer(process, port);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://" + NodeCommand.LOOPBACK + ":" + port, "root", "");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
