package io.teraleaf.e2e.kubernetes.local;

import io.teraleaf.e2e.kubernetes.support.Toolbox;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/** The image whose one process holds a pod's namespaces. No registry is there to give it. */
final class PauseImage {
  static final String NAME = "localhost/teraleaf-pause:1";

  private PauseImage() {}

  static Path writeInto(Path folder) throws IOException, InterruptedException {
    Path parts = Files.createDirectory(folder.resolve("pause"));
    Files.copy(Path.of(Toolbox.find("catatonit")), parts.resolve("catatonit"));
    Path layer = pack(parts, "layer.tar", "catatonit");
    Files.writeString(
        parts.resolve("image.json"),
        """
        {"os": "linux", "architecture": "%s", "config": {"Entrypoint": ["/catatonit", "-P"]},
         "rootfs": {"type": "layers", "diff_ids": ["sha256:%s"]}}
        """
            .formatted(
                "aarch64".equals(System.getProperty("os.arch")) ? "arm64" : "amd64",
                digestOf(layer)));
    Files.writeString(
        parts.resolve("manifest.json"),
        """
        [{"RepoTags": ["%s"], "Config": "image.json", "Layers": ["layer.tar"]}]
        """
            .formatted(NAME));
    return pack(parts, "pause.tar", "manifest.json", "image.json", "layer.tar");
  }

  private static Path pack(Path folder, String name, String... files)
      throws IOException, InterruptedException {
    Path archive = folder.resolve(name);
    List<String> words =
        new ArrayList<>(
            List.of("tar", "--create", "--mode=755", "--file=" + archive, "--directory=" + folder));
    Collections.addAll(words, files);
    Programs.outputOf(words);
    return archive;
  }

  private static String digestOf(Path file) throws IOException {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
