package io.teraleaf.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZoneFileTest {
  @TempDir Path folder;

  @Test
  void theNodeWaitsUntilTheFileHasAZone() throws IOException {
    Path file = Files.createFile(folder.resolve("zone"));
    CompletableFuture<String> zone = CompletableFuture.supplyAsync(() -> ZoneFile.await(file));
    assertThatThrownBy(() -> zone.get(100, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    Files.writeString(file, "north\n");
    assertThat(zone.join()).isEqualTo("north");
  }

  @Test
  void aDashIsNoZone() throws IOException {
    assertThat(ZoneFile.await(Files.writeString(folder.resolve("zone"), "-"))).isEmpty();
  }

  @Test
  void aMissingFileIsNamed() {
    assertThatThrownBy(() -> ZoneFile.await(folder.resolve("absent")))
        .isInstanceOf(StartRefused.class)
        .hasMessageContaining("absent");
  }
}
