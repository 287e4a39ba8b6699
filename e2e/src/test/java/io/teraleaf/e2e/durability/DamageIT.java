package io.teraleaf.e2e.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A damaged file gives an error that names it, or the right answer; never a wrong one. */
class DamageIT {
  private final Ledger ledger = new Ledger();

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> afterACrash() throws Exception {
    Path original = writeLedger(NodeProcess::kill);
    return largestFileOfEachKind(original).stream()
        .flatMap(file -> Stream.of(Damage.values()).map(damage -> trial(original, file, damage)));
  }

  @TestFactory
  Stream<DynamicTest> afterACleanStop() throws Exception {
    Path original = writeLedger(NodeProcess::close);
    return largestFileOfEachKind(original).stream()
        .map(file -> trial(original, file, Damage.FLIPPED_BIT));
  }

  /** Leaves some rows in segments and some only in the log. */
  private Path writeLedger(Consumer<NodeProcess> stop) throws Exception {
    Path data = folder.resolve("original");
    try (NodeProcess node = NodeProcess.start(Installation.node(data))) {
      try (Connection connection = node.connect()) {
        Ledger.create(connection);
        ledger.load(connection, 20_000);
        Sql.execute(connection, "OPTIMIZE TABLE ledger FLUSH");
        for (int write = 0; write < 30; write++) {
          ledger.insert(connection, 20);
        }
      }
      stop.accept(node);
    }
    return data;
  }

  /** Files whose paths differ only in their numbers are of one kind. */
  private static List<Path> largestFileOfEachKind(Path data) throws IOException {
    Map<String, Path> largest = new TreeMap<>();
    Folders.fileSizes(data).entrySet().stream()
        .filter(file -> file.getValue() > 0)
        .sorted(Map.Entry.comparingByValue())
        .map(file -> data.relativize(file.getKey()))
        .forEach(file -> largest.put(file.toString().replaceAll("\\d+", "0"), file));
    assertThat(largest).as("catalog, checkpoint, log and segment").hasSizeGreaterThanOrEqualTo(4);
    return List.copyOf(largest.values());
  }

  private DynamicTest trial(Path original, Path file, Damage damage) {
    return dynamicTest(
        file + " " + damage,
        () -> {
          Path data = folder.resolve("damaged");
          Folders.delete(data);
          Program.of("cp", "-R", original.toString(), data.toString()).succeed();
          damage.apply(data.resolve(file), Seeds.random(file.toString().length()));
          try {
            assertNamedOrHarmless(data, file);
          } catch (AssertionError failure) {
            throw new AssertionError(
                "%s %s. Replay: %s".formatted(file, damage, Seeds.replay(DamageIT.class)), failure);
          }
        });
  }

  private void assertNamedOrHarmless(Path data, Path file) throws Exception {
    try (NodeProcess node = NodeProcess.launch(Installation.node(data))) {
      if (!node.awaitReady()) {
        assertThat(node.output()).contains(data.resolve(file).toString());
        return;
      }
      try (Connection connection = node.connect()) {
        Sql.execute(connection, "USE books");
        ledger.settle(connection);
      } catch (SQLException e) {
        assertThat(e.getMessage()).contains(data.resolve(file).toString());
      }
    }
  }
}
