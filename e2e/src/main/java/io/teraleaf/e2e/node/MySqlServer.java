package io.teraleaf.e2e.node;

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
import java.util.stream.Stream;

/** A throwaway MySQL server on a loopback port. */
public record MySqlServer(Process process, int port) implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** Makes a new data folder in {@code folder}. The options also apply while it does. */
  public static MySqlServer start(String mysqld, Path folder, List<String> options)
      throws IOException, InterruptedException {
    Path log = Files.createDirectories(folder).resolve("mysql.log");
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command,
        mysqld,
        "--no-defaults",
        "--user=" + System.getProperty("user.name"),
        "--datadir=" + folder.resolve("mysql"));
    command.addAll(options);
    if (launch(command, List.of("--initialize-insecure"), log).waitFor() != 0) {
      throw new IOException("MySQL could not make its data folder:\n" + Files.readString(log));
    }
    int port = Ports.free();
    Process process =
        launch(
            command,
            List.of(
                "--bind-address=" + NodeCommand.LOOPBACK,
                "--port=" + port,
                "--socket=mysql.sock",
                "--mysqlx=OFF",
                "--skip-log-bin",
                "--performance-schema=OFF",
                // Some builds of MySQL have another default.
                "--collation-server=utf8mb4_0900_ai_ci",
                "--default-time-zone=+00:00"),
            log);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    long started = System.nanoTime();
    while (!Files.readString(log).contains("ready for connections")) {
      if (process.waitFor(POLL_INTERVAL) || System.nanoTime() - started > START_LIMIT.toNanos()) {
        process.destroyForcibly();
        throw new IOException("MySQL did not start:\n" + Files.readString(log));
      }
    }
    return new MySqlServer(process, port);
  }

  private static Process launch(List<String> command, List<String> more, Path log)
      throws IOException {
    return new ProcessBuilder(Stream.concat(command.stream(), more.stream()).toList())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://" + NodeCommand.LOOPBACK + ":" + port + "/?allowLoadLocalInfile=true",
        "root",
        "");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
