package io.teraleaf.server.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.server.TestCluster;
import io.teraleaf.server.sqlfile.SqlFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Opens the data folders and the backup that each released version has written. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class StoredDataTest {
  @Test
  void aSingleProcessOpensItsFolderAndRestoresItsBackup(@TempDir Path folder) throws Exception {
    for (Fixture fixture : Fixture.unpackAll(folder)) {
      List<Path> pieces = fixture.files("single", ".index");
      try (TestCluster node = fixture.start("single");
          Connection connection = node.connect();
          Statement statement = connection.createStatement()) {
        SqlFile.run(node, "shop", fixture.reads());
        // A piece that cannot be read would be built again, and no answer would show it.
        assertThat(pieces).isNotEmpty().allMatch(Fixture::isAsStored, "used as it was stored");
        SqlFile.run(node, "shop", fixture.writes());

        statement.execute("DROP DATABASE shop");
        statement.execute("RESTORE DATABASE shop FROM 'nightly' PARTITIONS 3");
        SqlFile.run(node, "shop", fixture.reads());
      }
    }
  }

  @Test
  void aClusterElectsALeaderAndOpensItsCopies(@TempDir Path folder) throws Exception {
    for (Fixture fixture : Fixture.unpackAll(folder)) {
      assertThat(fixture.files("cluster", "raft-meta")).hasSize(3);
      try (TestCluster cluster = fixture.start("cluster")) {
        SqlFile.run(cluster, "shop", fixture.reads(), fixture.writes());
      }
    }
  }
}
