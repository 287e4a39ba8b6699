package io.teraleaf.e2e.harness;

import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The distribution as a user might have it: outside the checkout, with a space in its path. */
public final class Installation {
  /** Small, so that several share a machine, and quick to start rather than fast once warm. */
  private static final String JAVA_OPTIONS =
      "-Xms64m -Xmx512m -XX:+UseSerialGC -XX:-UseTransparentHugePages -XX:TieredStopAtLevel=1";

  private static final String VARIABLE = "TERALEAF_JAVA_OPTS";

  private static Path launcher;

  private Installation() {}

  /** A relative symbolic link to the installed launcher. */
  public static synchronized Path launcher() {
    if (launcher == null) {
      try {
        install();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException("Cannot install the distribution", e);
      }
    }
    return launcher;
  }

  /** A short-lived node on free ports. */
  public static NodeCommand node(Path data) {
    return NodeCommand.of(launcher(), data).withVariable(VARIABLE, javaOptions());
  }

  /** For nodes that a test does not start itself. */
  public static String javaOptions() {
    return JAVA_OPTIONS;
  }

  /** With the launcher's own collector and compiler, which vector kernels need for their speed. */
  public static NodeCommand asShipped(NodeCommand node) {
    return node.withVariable(VARIABLE, "-Xmx1g");
  }

  private static void install() throws IOException, InterruptedException {
    Path root = Files.createTempDirectory("teraleaf-install");
    removeAtExit(root, () -> {});
    Path folder = Files.createDirectory(root.resolve("my programs"));
    Program.of("cp", "-Rp", Checkout.distribution().toString(), folder + "/the product").succeed();
    launcher =
        Files.createSymbolicLink(folder.resolve("teraleaf"), Path.of("the product/bin/teraleaf"));
  }

  /** For a folder that outlives its test. */
  public static void removeAtExit(Path folder, Runnable beforehand) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              beforehand.run();
              remove(folder);
            }));
  }

  private static void remove(Path folder) {
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
