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
  private static Path launcher;

  private Installation() {}

  /** A relative symbolic link to the installed launcher. */
  public static synchronized Path launcher() throws IOException, InterruptedException {
    if (launcher == null) {
      Path folder = Files.createTempDirectory("teraleaf install");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
      Program.of("cp", "-R", Checkout.distribution().toString(), folder + "/the product").succeed();
      launcher =
          Files.createSymbolicLink(folder.resolve("teraleaf"), Path.of("the product/bin/teraleaf"));
    }
    return launcher;
  }

  /** A node on free ports, with a heap that lets several share a small machine. */
  public static NodeCommand node(Path data) throws IOException, InterruptedException {
    return NodeCommand.of(launcher(), data).withVariable("TERALEAF_JAVA_OPTS", "-Xmx1g");
  }

  private static void remove(Path folder) {
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
