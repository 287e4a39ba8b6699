package io.teraleaf.server.sqlfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.teraleaf.server.MemoryDir;
import io.teraleaf.server.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each file under {@code src/test/resources/sql} over the wire, in every variant. */
class SqlFilesTest {
  private static final Path FOLDER = Path.of("src/test/resources/sql");
  private static final int MAX_SHOWN_FAILURES = 20;

  private static TestCluster single;
  private static TestCluster withLeaves;

  @BeforeAll
  static void startNodes(@MemoryDir Path folder) {
    single = TestCluster.single(folder.resolve("single"));
    withLeaves = TestCluster.withLeaves(folder.resolve("leaves"), 2);
  }

  @AfterAll
  static void stopNodes() {
    single.close();
    withLeaves.close();
  }

  @TestFactory
  List<DynamicTest> sqlFiles() throws IOException {
    Predicate<String> chosen = Pattern.compile(System.getProperty("sql.files", "")).asPredicate();
    try (Stream<Path> files = Files.walk(FOLDER)) {
      List<DynamicTest> tests =
          files
              .map(file -> FOLDER.relativize(file).toString())
              .filter(name -> name.endsWith(".test") && chosen.test(name))
              .sorted()
              .map(name -> dynamicTest(name, () -> runInEveryVariant(name)))
              .toList();
      assertThat(tests).as("files chosen by sql.files").isNotEmpty();
      return tests;
    }
  }

  /** The one process and the cluster share nothing, so they work side by side. */
  private static void runInEveryVariant(String name) throws Throwable {
    List<Step> steps = new SqlFileParser(name, Files.readAllLines(FOLDER.resolve(name))).parse();
    List<Variant> variants = Variant.chosenBy(System.getProperty("sql.variants", ""));
    assertThat(variants).as("variants chosen by sql.variants").isNotEmpty();
    Map<Boolean, List<Variant>> byLeaves =
        variants.stream().collect(Collectors.partitioningBy(Variant::leaves));
    try (ExecutorService beside = Executors.newSingleThreadExecutor()) {
      Future<?> onLeaves =
          beside.submit(() -> {
            runOn(withLeaves, byLeaves.get(true), name, steps);
            return null;
          });
      runOn(single, byLeaves.get(false), name, steps);
      onLeaves.get();
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }

  /** Stops at the first variant that fails, as the others would mostly repeat it. */
  private static void runOn(
      TestCluster cluster, List<Variant> variants, String name, List<Step> steps)
      throws SQLException {
    for (Variant variant : variants) {
      try (SqlFileRun run = new SqlFileRun(cluster, variant)) {
        List<String> failures = run.run(name, steps);
        if (!failures.isEmpty()) {
          List<String> shown = failures.subList(0, Math.min(failures.size(), MAX_SHOWN_FAILURES));
          throw new AssertionError(failures.size() + " failed:\n\n" + String.join("\n\n", shown));
        }
      }
    }
  }
}
