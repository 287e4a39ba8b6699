package io.teraleaf.e2e.harness;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** The distribution as a user might have it: outside the checkout, with a space in its path. */
public final class Installation {
  /** Small, so that several share a machine, and quick to start rather than fast once warm. */
  private static final String JAVA_OPTIONS =
      "-Xms64m -Xmx512m -XX:+UseSerialGC -XX:-UseTransparentHugePages -XX:TieredStopAtLevel=1";

  private static final String VARIABLE = "TERALEAF_JAVA_OPTS";

  private static Path launcher;
  private static Path classArchive;

  private Installation() {}

  /** A relative symbolic link to the installed launcher. */
  public static synchronized Path launcher() {
    if (launcher == null) {
      try {
        install();
      } catch (IOException | InterruptedException | SQLException e) {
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
  public static synchronized String javaOptions() {
    launcher();
    return JAVA_OPTIONS + " -Xlog:cds=off,aot=off -XX:SharedArchiveFile=" + classArchive;
  }

  /** With the launcher's own collector and compiler, which vector kernels need for their speed. */
  public static NodeCommand asShipped(NodeCommand node) {
    return node.withVariable(VARIABLE, "-Xmx1g");
  }

  private static void install() throws IOException, InterruptedException, SQLException {
    Path root = Files.createTempDirectory("teraleaf-install");
    removeAtExit(root, () -> {});
    Path folder = Files.createDirectory(root.resolve("my programs"));
    Program.of("cp", "-Rp", Checkout.distribution().toString(), folder + "/the product").succeed();
    Path link =
        Files.createSymbolicLink(folder.resolve("teraleaf"), Path.of("the product/bin/teraleaf"));
    classArchive = root.resolve("classes.jsa");
    archiveClasses(NodeCommand.of(link, root.resolve("trial")));
    launcher = link;
  }

  /** The classes that one node has loaded save each later start a third of its work. */
  private static void archiveClasses(NodeCommand trial)
      throws IOException, InterruptedException, SQLException {
    String options = JAVA_OPTIONS + " -Xlog:disable -XX:ArchiveClassesAtExit=" + classArchive;
    try (NodeProcess node = NodeProcess.start(trial.withVariable(VARIABLE, options));
        Connection connection = node.connect()) {
      Sql.execute(
          connection,
          "CREATE DATABASE d PARTITIONS 2",
          "CREATE TABLE d.t (a INT PRIMARY KEY, b VARCHAR(9) UNIQUE)",
          "INSERT INTO d.t VALUES (1, 'a'), (2, 'b')",
          "OPTIMIZE TABLE d.t FULL",
          "UPDATE d.t SET b = 'c' WHERE a = 1",
          "SELECT b, COUNT(*) FROM d.t JOIN d.t u USING (b) GROUP BY b ORDER BY b");
    }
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
