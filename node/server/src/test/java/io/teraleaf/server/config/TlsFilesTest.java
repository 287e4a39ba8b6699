package io.teraleaf.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsFilesTest {
  @TempDir Path folder;

  private TlsFiles files() {
    return new TlsFiles(
        folder.resolve("tls.crt"), folder.resolve("tls.key"), folder.resolve("ca.crt"));
  }

  /** As the kubelet does it: a new folder, and then one link is replaced. */
  private void mount(String version) throws IOException {
    Files.createDirectory(folder.resolve(version));
    for (String name : List.of("tls.crt", "tls.key", "ca.crt")) {
      Files.writeString(folder.resolve(version).resolve(name), version + " " + name);
      if (!Files.isSymbolicLink(folder.resolve(name))) {
        Files.createSymbolicLink(folder.resolve(name), Path.of("..data", name));
      }
    }
    Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), Path.of(version));
    Files.move(link, folder.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
  }

  @Test
  void followsAReplacedLinkAndHidesTheKey() throws IOException {
    TlsFiles files = files();
    mount("first");
    assertThat(files.read().key().text()).isEqualTo("first tls.key");
    mount("second");
    assertThat(files.read().key().text()).isEqualTo("second tls.key");
    assertThat(files.read().toString()).doesNotContain("second tls.key");
  }

  @Test
  void namesAFileThatIsMissingOrTooLarge() throws IOException {
    assertThatThrownBy(files()::read)
        .hasMessageContainingAll("--node-tls-cert", "tls.crt", "cannot be read");
    mount("first");
    Files.write(folder.resolve("ca.crt"), new byte[2 << 20]);
    assertThatThrownBy(files()::read).hasMessageContainingAll("--node-tls-ca", "is larger than");
  }
}
