package io.teraleaf.server.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A file that names the node's zone. Kubernetes can tell a pod its zone only after it has placed
 * the pod, which may be after the node has started.
 */
public final class ZoneFile {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int MAX_BYTES = 1024;
  private static final String NO_ZONE = "-";

  private ZoneFile() {}

  /** Waits while the file is empty. Returns an empty string if it says that there is no zone. */
  public static String await(Path file) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      while (System.nanoTime() - deadline < 0) {
        String zone = read(file);
        if (!zone.isEmpty()) {
          return zone.equals(NO_ZONE) ? "" : zone;
        }
        Thread.sleep(POLL);
      }
    } catch (IOException e) {
      throw new StartRefused("--zone-file '" + file + "' cannot be read", e);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    throw new StartRefused("--zone-file '" + file + "' has stayed empty");
  }

  private static String read(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file)) {
      return new String(content.readNBytes(MAX_BYTES), StandardCharsets.UTF_8).strip();
    }
  }
}
