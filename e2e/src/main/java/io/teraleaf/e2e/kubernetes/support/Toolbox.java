package io.teraleaf.e2e.kubernetes.support;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The programs that {@code e2e/install-kubernetes} has fetched. */
public final class Toolbox {
  private static final Path HOME =
      Optional.ofNullable(System.getenv("XDG_CACHE_HOME"))
          .filter(folder -> !folder.isEmpty())
          .map(Path::of)
          .orElseGet(() -> Path.of(System.getenv("HOME"), ".cache"))
          .resolve("teraleaf/kubernetes");

  private Toolbox() {}

  public static boolean hasServers() {
    return Files.exists(HOME.resolve("servers/complete"));
  }

  public static Path clients() {
    return HOME.resolve("clients/bin");
  }

  public static Path networkPlugins() {
    return HOME.resolve("debian/usr/lib/cni");
  }

  public static List<Path> folders() {
    return List.of(
        clients(),
        HOME.resolve("servers/bin"),
        HOME.resolve("debian/usr/bin"),
        HOME.resolve("debian/usr/sbin"));
  }

  /** The fetched program, or else just its name, for the PATH to find. */
  public static String find(String program) {
    return folders().stream()
        .map(folder -> folder.resolve(program))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElse(program);
  }
}
