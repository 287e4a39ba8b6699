package io.teraleaf.cluster.sequence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SequencesTest {
  private static final Path FOLDER = Path.of("/node");
  private static final Path FILE = FOLDER.resolve("sequences");

  private final UUID leaf = UUID.randomUUID();
  private Catalog catalog =
      Catalog.empty(UUID.randomUUID())
          .after(new CatalogChange.PutLeaf(new NodeEntry(leaf, new Address("127.0.0.1", 1), 1)), 1)
          .after(new CatalogChange.CreateDatabase("d", Collation.DEFAULT, List.of(leaf)), 1);

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void noValueIsGivenOutTwiceThroughCrashes(long seed) {
    Random random = new Random(seed);
    SimulatedDisk disk = new SimulatedDisk(seed);
    Sequences sequences = open(disk);
    TableSchema table = create("t", SqlType.BIGINT);
    long largest = 0;
    for (int crash = 0; crash < 20; crash++) {
      disk.crashAfter(random.nextInt(20));
      try {
        while (true) {
          int count = 1 + random.nextInt(900);
          if (random.nextBoolean()) {
            long first = sequences.of(table).take(count);
            assertThat(first).isGreaterThan(largest);
            largest = first + count - 1;
          } else {
            sequences.of(table).advanceTo(largest + count);
            largest += count;
          }
        }
      } catch (SqlException _) {
        disk = disk.afterPowerLoss();
        sequences = open(disk);
      }
    }
    assertThat(largest).isPositive();
  }

  @Test
  void aCleanStopLeavesNoGap() {
    SimulatedDisk disk = new SimulatedDisk(1);
    Sequences sequences = open(disk);
    TableSchema table = create("t", SqlType.INT);
    assertThat(sequences.of(table).take(3)).isEqualTo(1);
    sequences.close();
    assertThat(open(disk.afterPowerLoss()).of(table).take(1)).isEqualTo(4);
  }

  @Test
  void aCrashDoesNotUseUpASmallType() {
    SimulatedDisk disk = new SimulatedDisk(1);
    Sequences sequences = open(disk);
    TableSchema table = create("t", SqlType.integer(TypeKind.TINYINT, false));
    sequences.of(table).take(3);
    assertThat(open(disk.afterPowerLoss()).of(table).take(1)).isEqualTo(4);
  }

  @Test
  void theLargestUnsignedValueIsTheLast() {
    Sequences sequences = open(new SimulatedDisk(1));
    Sequence sequence = sequences.of(create("t", SqlType.BIGINT_UNSIGNED));
    sequence.advanceTo(-2);
    assertThat(sequence.take(1)).isEqualTo(-1);
    assertThatThrownBy(() -> sequence.take(1)).hasMessageContaining("18446744073709551615");
  }

  @Test
  void aMissingFileIsDamage() {
    SimulatedDisk disk = new SimulatedDisk(1);
    open(disk).of(create("t", SqlType.INT)).take(1);
    disk.delete(FILE);
    assertThatThrownBy(() -> open(disk)).hasMessageContaining("'" + FILE + "' is damaged");
  }

  private Sequences open(SimulatedDisk disk) {
    disk.createDirectories(FOLDER);
    return new Sequences(disk, FILE, () -> catalog);
  }

  private TableSchema create(String name, SqlType type) {
    ColumnSchema id =
        new ColumnSchema("id", type, false, new ColumnDefault.None(), true, false, "");
    TableSchema table = new TableSchema(0, "d", name, List.of(id), List.of(), List.of(), "");
    catalog = catalog.after(new CatalogChange.CreateTable(table), 1);
    return catalog.requireTable("d", name);
  }
}
