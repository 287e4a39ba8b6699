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
  public static final String JAVA_OPTIONS =
      "-Xms64m -Xmx512m -XX:+UseSerialGC -XX:-UseTransparentHugePages -XX:TieredStopAtLevel=1";

  private static Path launcher;

  private Installation() {}

  /** A relative symbolic link to the installed launcher. */
  public static synchronized Path launcher() {
    if (launcher == null) {
      try {
        launcher = install();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException("Cannot copy the distribution", e);
      }
    }
    return launcher;
  }

  /** A short-lived node on free ports. */
  public static NodeCommand node(Path data) {
    return NodeCommand.of(launcher(), data).withVariable("TERALEAF_JAVA_OPTS", JAVA_OPTIONS);
  }

  /** With the launcher's own collector and compiler, which vector kernels need for their speed. */
  public static NodeCommand asShipped(NodeCommand node) {
    return node.withVariable("TERALEAF_JAVA_OPTS", "-Xmx1g");
  }

  private static Path install() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("teraleaf install");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
    Program.of("cp", "-R", Checkout.distribution().toString(), folder + "/the product").succeed();
    return Files.createSymbolicLink(
        folder.resolve("teraleaf"), Path.of("the product/bin/teraleaf"));
  }

  private static void remove(Path folder) {
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
