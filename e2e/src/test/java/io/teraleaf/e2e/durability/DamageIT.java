package io.teraleaf.e2e.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.workload.Ledger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A damaged file gives an error that names it, or the right answer; never a wrong one. */
class DamageIT {
  private static final Path PARTITIONS = Path.of("partitions");

  private final List<Book> books = new ArrayList<>();

  @TempDir Path folder;

  /** A database, and the folders of its partitions within the data folder. */
  private record Book(String name, Ledger ledger, List<Path> partitions) {}

  @TestFactory
  Stream<DynamicTest> afterACrash() throws Exception {
    return trials(NodeProcess::kill, List.of(Damage.values()));
  }

  @TestFactory
  Stream<DynamicTest> afterACleanStop() throws Exception {
    return trials(NodeProcess::close, List.of(Damage.FLIPPED_BIT));
  }

  private Stream<DynamicTest> trials(Consumer<NodeProcess> stop, List<Damage> damages)
      throws Exception {
    try (NodeProcess node = NodeProcess.start(Installation.node(original()))) {
      try (Connection connection = node.connect()) {
        writeBook(connection);
        int trials = filesOf(books.getFirst().partitions().getFirst()).size() * damages.size();
        while (books.size() <= trials) {
          writeBook(connection);
        }
        // A crash leaves these in doubt, and a read must not wait for them in vain.
        for (Book book : books) {
          connection.setCatalog(book.name());
          book.ledger().insert(connection, 20);
        }
      }
      stop.accept(node);
    }
    List<Path> ofTheNode = largestOfEachKind(file -> !file.startsWith(PARTITIONS));
    assertThat(ofTheNode).contains(Path.of("identity"), Path.of("catalog"));
    List<DynamicTest> trials = new ArrayList<>();
    trials.add(trial("the files of partitions", () -> damagePartitions(damages)));
    for (Path file : ofTheNode) {
      for (Damage damage : damages) {
        trials.add(trial(file + " " + damage, () -> damageNode(file, damage)));
      }
    }
    return trials.stream();
  }

  /** Leaves some rows in segments and some only in the log. */
  private void writeBook(Connection connection) throws SQLException, IOException {
    String name = "books" + books.size();
    Ledger ledger = new Ledger();
    Ledger.create(connection, name, 4);
    ledger.load(connection, 8000);
    Sql.execute(connection, "OPTIMIZE TABLE ledger FLUSH");
    for (int write = 0; write < 10; write++) {
      ledger.insert(connection, 20);
    }
    try (Stream<Path> all = Files.list(original().resolve(PARTITIONS))) {
      List<Path> partitions =
          all.map(original()::relativize)
              .filter(partition ->
                  books.stream().noneMatch(book -> book.partitions().contains(partition)))
              .sorted()
              .toList();
      books.add(new Book(name, ledger, partitions));
    }
  }

  /**
   * Each database but the last has one damaged file, in the partition that a read reaches last. The
   * node must start, and serve the last database.
   */
  private void damagePartitions(List<Damage> damages) throws Exception {
    Path data = copyOfOriginal();
    Map<Book, String> victims = new LinkedHashMap<>();
    for (int trial = 0; trial < books.size() - 1; trial++) {
      List<Path> files = filesOf(books.get(trial).partitions().getLast());
      Path file = data.resolve(files.get(trial / damages.size() % files.size()));
      damages.get(trial % damages.size()).apply(file, Seeds.random(trial));
      victims.put(books.get(trial), file.toString());
    }
    assertThat(victims.values().toString()).contains("/checkpoint", ".log", ".segment");
    try (NodeProcess node = NodeProcess.start(Installation.node(data))) {
      victims.forEach(
          (book, file) -> errorOf(book, node).ifPresent(error -> assertThat(error).contains(file)));
      assertThat(errorOf(books.getLast(), node)).isEmpty();
    }
  }

  private void damageNode(Path name, Damage damage) throws Exception {
    Path data = copyOfOriginal();
    Path file = data.resolve(name);
    damage.apply(file, Seeds.random(name.toString().length()));
    // Nothing tells the number in the name of a snapshot that is gone.
    boolean nameIsLost =
        damage == Damage.DELETED && file.getFileName().toString().startsWith("snapshot-");
    try (NodeProcess node = NodeProcess.launch(Installation.node(data))) {
      if (node.awaitReady()) {
        assertThat(errorOf(books.getFirst(), node)).isEmpty();
      } else {
        assertThat(node.output()).contains("'" + (nameIsLost ? file.getParent() : file) + "'");
      }
    }
  }

  /** Fails if it gets a wrong answer. */
  private static Optional<String> errorOf(Book book, NodeProcess node) {
    try (Connection connection = node.connect()) {
      connection.setCatalog(book.name());
      book.ledger().settle(connection);
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e.getMessage());
    }
  }

  private List<Path> filesOf(Path partition) throws IOException {
    return largestOfEachKind(file -> file.startsWith(partition));
  }

  /** Files whose paths differ only in their numbers are of one kind. */
  private List<Path> largestOfEachKind(Predicate<Path> wanted) throws IOException {
    Map<String, Path> largest = new TreeMap<>();
    Folders.fileSizes(original()).entrySet().stream()
        .filter(file -> file.getValue() > 0)
        .sorted(Map.Entry.comparingByValue())
        .map(file -> original().relativize(file.getKey()))
        .filter(wanted)
        .forEach(file -> largest.put(file.toString().replaceAll("\\d+", "0"), file));
    return List.copyOf(largest.values());
  }

  private Path original() {
    return folder.resolve("original");
  }

  private Path copyOfOriginal() throws IOException, InterruptedException {
    Path data = folder.resolve("damaged");
    Folders.delete(data);
    Program.of("cp", "-R", original().toString(), data.toString()).succeed();
    return data;
  }

  private static DynamicTest trial(String name, Executable check) {
    return dynamicTest(
        name,
        () -> {
          try {
            check.execute();
          } catch (AssertionError failure) {
            throw new AssertionError(
                "%s: %s%nReplay: %s"
                    .formatted(name, failure.getMessage(), Seeds.replay(DamageIT.class)),
                failure);
          }
        });
  }
}
