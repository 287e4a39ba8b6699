package io.teraleaf.server.sqlfile;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.server.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Runs SQL files on data that is already there. */
public final class SqlFile {
  private SqlFile() {}

  /** Runs them in turn, as plain text, and fails with all the records that went wrong. */
  public static void run(TestCluster cluster, String database, Path... files)
      throws IOException, SQLException {
    try (SqlFileRun run = new SqlFileRun(cluster, Variant.ALL.getFirst())) {
      assertPasses(run, database, List.of("statement ok", "USE " + database));
      for (Path file : files) {
        assertPasses(run, file.toString(), Files.readAllLines(file));
      }
    }
  }

  private static void assertPasses(SqlFileRun run, String name, List<String> lines)
      throws SQLException {
    assertThat(run.run(name, new SqlFileParser(name, lines).parse())).isEmpty();
  }
}
