package io.teraleaf.e2e.harness;

import io.teraleaf.e2e.node.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The MySQL server whose answers are the reference. Tests share it, each with its own database. */
public final class ReferenceServer {
  private static MySqlServer server;

  private ReferenceServer() {}

  public static Connection connect() throws IOException, InterruptedException, SQLException {
    return server().connect();
  }

  public static int port() throws IOException, InterruptedException {
    return server().port();
  }

  private static synchronized MySqlServer server() throws IOException, InterruptedException {
    if (server == null) {
      server = start(Tool.MYSQL_SERVER.require());
    }
    return server;
  }

  private static MySqlServer start(String mysqld) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("teraleaf-mysql");
    MySqlServer started =
        MySqlServer.start(
            mysqld,
            folder,
            List.of(
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=OFF",
                "--sort-buffer-size=64M",
                "--tmp-table-size=512M"));
    Installation.removeAtExit(folder, started::close);
    return started;
  }
}
