package io.teraleaf.server.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.teraleaf.server.MemoryDir;
import io.teraleaf.server.TestCluster;
import io.teraleaf.server.backup.FakeS3;
import io.teraleaf.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The SQL examples of the README and of {@code docs/} run, and print what the page shows. */
class ManualExamplesTest {
  private static final Path ROOT = Path.of("../..");

  private static List<Page> pages;
  private static FakeS3 s3;
  private static TestCluster single;
  private static TestCluster withLeaves;

  @BeforeAll
  static void start(@MemoryDir Path folder, @MemoryDir Path backupRoot) throws IOException {
    pages = new ArrayList<>();
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      for (Path file : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs).toList()) {
        if (file.toString().endsWith(".md")) {
          pages.add(Page.read(file));
        }
      }
    }
    pages.removeIf(page -> page.examples().isEmpty() && page.problems().isEmpty());
    s3 = new FakeS3();
    single =
        new TestCluster(
            folder.resolve("single"),
            0,
            StorageOptions.DEFAULT,
            s3.settings(Optional.of(backupRoot)));
    withLeaves = TestCluster.withLeaves(folder.resolve("leaves"), 2);
  }

  @AfterAll
  static void stop() {
    withLeaves.close();
    single.close();
    s3.close();
  }

  @TestFactory
  Stream<DynamicTest> everyExampleRuns() {
    assertThat(pages).isNotEmpty();
    return pages.stream().map(page -> dynamicTest(page.name(), () -> run(page)));
  }

  private static void run(Page page) throws IOException, SQLException {
    Setup setup = Setup.of(page);
    List<String> problems = new ArrayList<>(page.problems());
    try (PageRun run = new PageRun(setup.needsACluster() ? withLeaves : single)) {
      problems.addAll(run.problemsOf(page, setup));
    }
    if (!problems.isEmpty()) {
      throw new AssertionError(
          "%s:%n%s%n%n%s"
              .formatted(page.file().getFileName(), String.join("\n", problems), rulesFor(page)));
    }
  }

  @Test
  void everySetupFileIsNamedAfterAPageWithExamples() throws IOException {
    try (Stream<Path> files = Files.list(Setup.FOLDER)) {
      assertThat(files.filter(file -> file.toString().endsWith(".sql")))
          .isSubsetOf(pages.stream().map(Setup::fileOf).toList());
    }
  }

  @Test
  void anErrorAWrongOutputAndAnUnmarkedBlockAreEachReported(@MemoryDir Path folder)
      throws IOException {
    String markdown =
        """
        ```sql
        SELECT 1 + 1;
        ```

        ```text
        3
        ```

        ```sql
        SELECT nothing;
        ```
        And:
        ```
        SELECT 4;
        ```
        """;
    Page page = Page.read(Files.writeString(folder.resolve("wrong.md"), markdown));

    assertThatThrownBy(() -> run(page))
        .hasMessageContainingAll(
            "The example at line 2 prints", "at line 10: Unknown column", "Line 14: mark");
  }

  private static String rulesFor(Page page) {
    return """
    A page's sql blocks run in order, in one shell and an empty database.
    - A text block right below one is what it must print. Otherwise it must print no error.
    - What is only syntax belongs in a text block.
    - What the page takes for granted belongs in node/server/%s.
      There, the line "-- on a cluster" asks for two leaves, and
      "-- 'TEXT' stands for: STATEMENT" replaces a string with the statement's first cell.
    """
        .formatted(Setup.fileOf(page));
  }
}
