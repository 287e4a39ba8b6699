package io.teraleaf.e2e.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.node.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The README's first database, from the archive of {@code ./dev build} unpacked elsewhere, and by a
 * user who is not root. Only the ports are changed, as the usual ones may be another server's.
 */
class ReadmeIT {
  private static final String LAUNCHER = "target/dist/bin/teraleaf";
  private static final Pattern FENCED = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");

  @TempDir Path folder;

  @Test
  void itsCommandsPrintWhatItShows() throws Exception {
    Path home = unpackTheArchive();
    String readme = Files.readString(Checkout.root().resolve("README.md"));
    List<MatchResult> blocks =
        FENCED
            .matcher(readme)
            .results()
            .dropWhile(block -> !block.group(2).startsWith(LAUNCHER + " start"))
            .toList();
    assertThat(blocks)
        .extracting(block -> block.group(1).equals("sh"))
        .as("the README has a block that starts a node, one that uses it, and that one's output")
        .startsWith(true, true, false);

    Path log = folder.resolve("node.log");
    ProcessBuilder start =
        new ProcessBuilder(asPlainUser("exec " + blocks.get(0).group(2)))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    start.environment().keySet().removeIf(name -> name.startsWith("TERALEAF_"));
    for (String port : List.of("PORT", "HTTP_PORT", "NODE_PORT")) {
      start.environment().put("TERALEAF_" + port, "0");
    }
    Process node = start.start();
    try {
      String commands =
          blocks
              .get(1)
              .group(2)
              .replaceAll(
                  "teraleaf (import|sql|export) ", "$0--port " + awaitPort(node, log) + " ");
      assertThat(Program.of(asPlainUser(commands).toArray(String[]::new)).in(home).succeed())
          .endsWith(blocks.get(2).group(2));
    } finally {
      node.destroy();
      node.waitFor();
    }
    assertThat(node.exitValue()).isZero();
    assertThat(Files.readString(log)).doesNotContain("Exception", "ERROR", "[error]", "[warning]");
  }

  /** Gives a folder that anyone may write to, and whose {@code target/dist} leads to the copy. */
  private Path unpackTheArchive() throws Exception {
    String built = Program.of(Checkout.root().resolve("dev").toString(), "build").succeed();
    Path programs = Files.createDirectory(folder.resolve("programs"));
    Program.of("tar", "-xzf", built.lines().toList().getLast()).in(programs).succeed();
    Path home = folder.resolve("home");
    Path target = Files.createDirectories(home.resolve("target"));
    try (Stream<Path> unpacked = Files.list(programs)) {
      Files.createSymbolicLink(target.resolve("dist"), unpacked.findFirst().orElseThrow());
    }
    for (Path own : List.of(folder, programs, target)) {
      Files.setPosixFilePermissions(own, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    return home;
  }

  private static List<String> asPlainUser(String script) {
    List<String> words = new ArrayList<>();
    if (new UnixSystem().getUid() == 0) {
      Collections.addAll(words, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    }
    Collections.addAll(words, "sh", "-ec", script);
    return words;
  }

  private static String awaitPort(Process node, Path log) throws IOException {
    Pattern ready = Pattern.compile("Teraleaf ready:.* mysql=\\S+:(\\d+).*\n");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> !node.isAlive() || ready.matcher(Files.readString(log)).find());
    Matcher found = ready.matcher(Files.readString(log));
    assertThat(found.find()).as(Files.readString(log)).isTrue();
    return found.group(1);
  }
}
