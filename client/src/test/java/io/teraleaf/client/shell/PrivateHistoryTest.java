package io.teraleaf.client.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateHistoryTest {
  @Test
  void leavesOutWhatMayHoldAPassword() {
    PrivateHistory history = new PrivateHistory();
    List<String> harmless = List.of("SELECT 1 ORDER BY a;", "LOAD DATA FIELDS TERMINATED BY ',';");
    harmless.forEach(history::add);
    history.add("CREATE USER a IDENTIFIED BY 'p';");
    history.add("select 1;\nalter\nuser a identifed 'p';");
    history.add("CRATE USER a IDENTIFED BY 'p';");
    history.add("SET PASSWORD = 'p';");
    assertThat(history).extracting(entry -> entry.line()).isEqualTo(harmless);
  }

  @Test
  void theFileIsForItsOwnerAlone(@TempDir Path folder) throws IOException {
    Path open = Files.createFile(folder.resolve("open"));
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rw-rw-rw-"));
    for (Path file : List.of(open, folder.resolve("new"))) {
      assertThat(PrivateHistory.prepare(file)).isTrue();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
    assertThat(PrivateHistory.prepare(folder)).isFalse();
  }
}
