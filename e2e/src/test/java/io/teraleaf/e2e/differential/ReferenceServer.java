package io.teraleaf.e2e.differential;

import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.MySqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The MySQL server whose answers are the reference. Its data need not survive. */
final class ReferenceServer {
  private ReferenceServer() {}

  static MySqlServer start(Path folder) throws IOException, InterruptedException {
    return MySqlServer.start(
        Tool.MYSQL_SERVER.require(),
        folder,
        List.of(
            "--innodb-flush-method=nosync",
            "--innodb-doublewrite=OFF",
            "--sort-buffer-size=64M",
            "--tmp-table-size=512M"));
  }
}
