package io.teraleaf.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The runner tells right answers from wrong ones, and the start of each corpus file passes. */
class ConformanceIT {
  private static final Path CORPUS = Checkout.root().resolveSibling("shared/data/sqllogictest");
  private static final int QUERIES_PER_FILE = 100;

  private static NodeProcess node;

  private final StringWriter report = new StringWriter();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    node = NodeProcess.start(Installation.node(folder.resolve("node")));
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void theStartOfEachFilePasses() {
    if (!Files.isDirectory(CORPUS)) {
      throw Tool.skipped("This test needs sqllogictest files in " + CORPUS + ".");
    }
    int status = run(CORPUS, "--queries=" + QUERIES_PER_FILE, "--least=100");
    assertThat(status).as("%s", report).isZero();
  }

  @Test
  void everyKindOfRecordPassesWhenRight() throws Exception {
    assertThat(run(sample("right.test"), "--least=100")).as("%s", report).isZero();
    assertThat(report.toString()).contains("Passed 10 of 10 records: 100.000%");
  }

  @Test
  void everyKindOfRecordFailsWhenWrong() throws Exception {
    assertThat(run(sample("wrong.test"))).isOne();
    assertThat(report.toString())
        .contains(
            "wrong.test:1: error 1146",
            "succeeded, but must fail",
            "expected [2], got [1]",
            "expected [1, 1], got [1]",
            "expected [], got [1]",
            "expected [1, 2], got [2, 1]",
            "expected 1 columns, got 2",
            "got [1 values hashing to b026324c6904b2a9cb4b88d6d61c81d1]",
            "differs from the earlier result of twins",
            "Passed 1 of 10 records: 10.000%");
  }

  @Test
  void aMalformedFileIsRefusedWithItsLine(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("bad.test"), "\nquery X\nSELECT 1\n");
    assertThatThrownBy(() -> Script.read(file)).hasMessageContaining("bad.test:2: 'query' takes");
  }

  private static Path sample(String name) throws Exception {
    return Path.of(ConformanceIT.class.getResource(name).toURI());
  }

  private int run(Path place, String... options) {
    String[] arguments =
        Stream.concat(
                Stream.of(place.toString(), "--port=" + node.port("mysql")), Stream.of(options))
            .toArray(String[]::new);
    return new CommandLine(new Conformance(new PrintWriter(report, true))).execute(arguments);
  }
}
