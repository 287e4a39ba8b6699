package io.teraleaf.e2e.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.e2e.console.Commands;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a folder of sqllogictest files, and prints each failure and the pass rate. */
@Command(
    name = "./dev conformance",
    description = "Runs sqllogictest files as the corpus runs for MySQL.",
    sortOptions = false)
public final class Conformance implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", arity = "1..*", description = "Folders of .test files, or files.")
  List<Path> places = List.of();

  @Option(
      names = "--port",
      description = "Use the server on this loopback port, as root, instead of a throwaway node.")
  @Nullable Integer port;

  @Option(names = "--queries", description = "Stop each file after this many queries.")
  int maxQueries = Integer.MAX_VALUE;

  @Option(names = "--set", description = "A session variable, as teraleaf_compile=ALWAYS.")
  List<String> settings = new ArrayList<>();

  @Option(names = "--least", description = "The percentage that must pass. Default: 99.9.")
  double leastPercent = 99.9;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  private final PrintWriter out;

  Conformance(PrintWriter out) {
    this.out = out;
  }

  public static void main(String[] arguments) {
    Commands.runAndExit(new Conformance(new PrintWriter(System.out, true, UTF_8)), arguments);
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    List<Path> files = files();
    if (port != null) {
      return run(files, port);
    }
    Path folder = Files.createTempDirectory("teraleaf-conformance");
    try (NodeProcess node =
        NodeProcess.start(NodeCommand.of(Checkout.launcher(), folder.resolve("node")))) {
      return run(files, node.port("mysql"));
    } finally {
      Folders.delete(folder);
    }
  }

  private List<Path> files() throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path place : places) {
      try (Stream<Path> paths = Files.walk(place, FileVisitOption.FOLLOW_LINKS)) {
        List<Path> found =
            paths
                .filter(path -> path.toString().endsWith(".test") && Files.isRegularFile(path))
                .sorted()
                .toList();
        if (found.isEmpty()) {
          throw new IOException("There is no .test file in " + place);
        }
        files.addAll(found);
      }
    }
    return files;
  }

  private int run(List<Path> files, int serverPort) throws IOException, SQLException {
    long records = 0;
    long passed = 0;
    for (Path file : files) {
      long started = System.nanoTime();
      ScriptRun.Outcome outcome = run(file, serverPort);
      outcome.failures().forEach(out::println);
      int passedHere = outcome.records() - outcome.failures().size();
      out.printf(
          Locale.ROOT,
          "%s: %,d of %,d in %s%n",
          file,
          passedHere,
          outcome.records(),
          Figures.duration((System.nanoTime() - started) / 1e9));
      records += outcome.records();
      passed += passedHere;
    }
    // Rounded down, so that 100% means all.
    double percent = records == 0 ? 0 : Math.floorDiv(passed * 100_000, records) / 1000.0;
    out.printf(Locale.ROOT, "Passed %,d of %,d records: %.3f%%%n", passed, records, percent);
    return percent >= leastPercent ? 0 : 1;
  }

  private ScriptRun.Outcome run(Path file, int serverPort) throws IOException, SQLException {
    String url = "jdbc:mysql://" + NodeCommand.LOOPBACK + ":" + serverPort + "/";
    try (Connection connection = DriverManager.getConnection(url, "root", "")) {
      for (String setting : settings) {
        Sql.execute(connection, "SET SESSION " + setting);
      }
      return ScriptRun.run(connection, file, maxQueries);
    }
  }
}
