package io.teraleaf.storage;

import static io.teraleaf.core.error.ErrorCode.COMMIT_OUTCOME_UNKNOWN;
import static io.teraleaf.core.error.ErrorCode.CORRUPT_FILE;
import static io.teraleaf.core.error.ErrorCode.DISK_FULL;
import static io.teraleaf.core.error.ErrorCode.STORAGE_FAILURE;
import static io.teraleaf.storage.TestNode.BUFFER_ROWS;
import static io.teraleaf.storage.TestNode.FOLDER;
import static io.teraleaf.storage.TestNode.SEGMENT_ROWS;
import static io.teraleaf.storage.TestNode.SMALL;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.UNSORTED;
import static io.teraleaf.storage.TestNode.assertFails;
import static io.teraleaf.storage.TestNode.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.io.SimulatedDisk.Call;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.storage.state.Outcome;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
  private final TestNode node = new TestNode(SMALL);

  @AfterEach
  void close() {
    node.close();
  }

  /** What {@code kill -9} leaves after three small commits. */
  private SimulatedDisk killAfterCommits() {
    node.insert(UNSORTED, 0, 2);
    node.partition.checkpoint();
    node.insert(UNSORTED, 2, 4);
    node.insert(UNSORTED, 4, 6);
    return node.disk.afterKill();
  }

  private void assertRefused(SimulatedDisk damaged, Path file) {
    List<Path> before = damaged.files();
    assertFails(CORRUPT_FILE, file.toString(), () -> node.restart(damaged));
    assertThat(damaged.files()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {".log", "checkpoint"})
  void anyFlippedByteIsNamed(String suffix) {
    SimulatedDisk killed = killAfterCommits();
    Path file = node.files(suffix).getLast();
    for (long offset = 0; offset < killed.size(file); offset++) {
      SimulatedDisk damaged = killed.afterKill();
      damaged.flipBit(file, offset);
      assertRefused(damaged, file);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".log", "checkpoint"})
  void anyTruncationOrLossIsNamed(String suffix) {
    SimulatedDisk killed = killAfterCommits();
    Path file = node.files(suffix).getLast();
    for (long length = 0; length < killed.size(file); length++) {
      SimulatedDisk damaged = killed.afterKill();
      damaged.truncate(file, length);
      assertRefused(damaged, file);
    }
    SimulatedDisk damaged = killed.afterKill();
    damaged.delete(file);
    assertRefused(damaged, file);
    assertFails(CORRUPT_FILE, file.toString(), () -> node.engine.create(FOLDER));
    node.engine.delete(FOLDER);
    assertThat(damaged.files()).isEmpty();
  }

  @Test
  void damagedMarksCostNothing() {
    SimulatedDisk killed = killAfterCommits();
    Path marks = node.files(".synced").getLast();
    for (long offset = 0; offset < killed.size(marks); offset++) {
      SimulatedDisk damaged = killed.afterKill();
      damaged.flipBit(marks, offset);
      node.restart(damaged);
      assertThat(node.read(UNSORTED)).isEqualTo(range(0, 6));
    }
  }

  @Test
  void laterRecordShowsDamageWhenTheMarksAreLost() {
    SimulatedDisk damaged = killAfterCommits();
    Path log = node.files(".log").getLast();
    damaged.delete(node.files(".synced").getLast());
    damaged.flipBit(log, 33);
    assertRefused(damaged, log);
  }

  @Test
  void lossOfAnyFileOfALongerLogIsNamed() {
    for (int life = 0; life < 3; life++) {
      node.insert(UNSORTED, life, life + 1);
      node.restart(node.disk.afterKill());
    }
    SimulatedDisk killed = node.disk.afterKill();
    List<Path> logs = node.files(".log");
    assertThat(logs).hasSize(3);
    for (Path log : logs) {
      SimulatedDisk damaged = killed.afterKill();
      damaged.delete(log);
      assertRefused(damaged, log);
    }
    SimulatedDisk damaged = killed.afterKill();
    node.files(".synced").forEach(damaged::delete);
    damaged.truncate(logs.get(1), 32);
    assertRefused(damaged, logs.get(1));
  }

  @Test
  void cleanShutdownLeavesNothingToReplay() {
    node.insert(UNSORTED, 0, 5);
    node.restart(node.disk);
    assertThat(node.engine.stats().logBytes()).isZero();
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 5));
  }

  @Test
  void missingFolderIsNotAnEmptyPartition() {
    assertFails(CORRUPT_FILE, "/data/9/checkpoint", () -> node.engine.open(Path.of("/data/9")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "column", "footer"})
  void damagedSegmentFailsOnlyWhatTouchesIt(String damage) {
    for (int run = 0; run < 5; run++) {
      node.insert(SORTED, 10L * run, 10L * run + 10);
    }
    Path file = node.files(".segment").getFirst();
    node.insert(UNSORTED, 0, 40);
    SimulatedDisk damaged = node.disk.afterKill();
    switch (damage) {
      case "missing" -> damaged.delete(file);
      case "column" -> damaged.flipBit(file, 65);
      default -> damaged.flipBit(file, damaged.size(file) - 10);
    }
    node.restart(damaged);

    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 40));
    assertFails(CORRUPT_FILE, file.toString(), () -> node.read(SORTED));
    assertFails(CORRUPT_FILE, file.toString(), node.partition::maintain);
    node.partition.maintain();
    assertThat(node.stats(SORTED).runs()).isEqualTo(2);
    assertFails(
        CORRUPT_FILE,
        file.toString(),
        () -> node.partition.optimize(SORTED.id(), OptimizeMode.FULL));
    node.partition.dropTable(SORTED.id());
    assertThat(node.files(".segment")).hasSize(1);
  }

  @Test
  void fullDiskRefusesWritesUntilThereIsRoom() {
    node.insert(UNSORTED, 0, 2);
    node.disk.limitCapacity(node.disk.usedBytes() + 10);
    assertFails(DISK_FULL, ".log", () -> node.insert(UNSORTED, 100, 102));
    assertFails(DISK_FULL, () -> node.insert(UNSORTED, 100, 102));
    assertFails(DISK_FULL, ".segment", () -> node.insert(UNSORTED, 100, 200));
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 2));

    SimulatedDisk stillFull = node.disk.afterPowerLoss();
    stillFull.limitCapacity(0);
    node.restart(stillFull);
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 2));
    node.disk.heal();
    node.insert(UNSORTED, 2, 4);
    node.losePower();
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 4));
  }

  /** The disk that has refused the home's commit is often this one too. */
  @ParameterizedTest
  @ValueSource(ints = {4, 100})
  void fullDiskDoesNotKeepAnAbortedTransactionInTheWayOfReaders(int end) {
    node.insert(UNSORTED, 0, 2);
    long transaction = node.write(UNSORTED, 2, end);
    node.partition.prepare(transaction, 7);
    node.disk.limitCapacity(0);
    node.partition.abort(transaction);
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 2));
    assertThat(node.files(".segment")).isEmpty();

    node.losePower();
    assertThat(node.partition.inDoubt()).hasSize(1);
    node.partition.abort(transaction);
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 2));
  }

  @Test
  void homeGivesNoAnswerWhileItsCommitMayBeInTheLog() {
    long transaction = node.write(UNSORTED, 0, 35);
    node.disk.failWhen((call, path) ->
        call == Call.TRUNCATE || (call == Call.SYNC && path.toString().endsWith(".log")));
    assertFails(COMMIT_OUTCOME_UNKNOWN, () -> node.partition.commitAsHome(transaction, 0));
    assertFails(STORAGE_FAILURE, () -> node.partition.outcome(transaction, Long.MAX_VALUE));
    assertFails(STORAGE_FAILURE, () -> node.insert(UNSORTED, 50, 51));
    node.restart(node.disk.afterKill());
    assertThat(node.partition.outcome(transaction, Long.MAX_VALUE))
        .isInstanceOf(Outcome.Committed.class);
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 35));
  }

  @Test
  void aRecordWhoseSyncFailedIsDurableOnceARestartHasFoundIt() {
    // The seed decides whether the failed sync reached the disk.
    for (int seed = 0; seed < 8; seed++) {
      try (TestNode flaky = new TestNode(SMALL, 64 << 20, Hashes.mix(seed))) {
        long transaction = flaky.write(UNSORTED, 0, 2);
        flaky.disk.failWhen((call, _) -> call == Call.TRUNCATE || call == Call.SYNC);
        assertFails(COMMIT_OUTCOME_UNKNOWN, () -> flaky.partition.commit(transaction));
        flaky.restart(flaky.disk.afterKill());
        flaky.insert(UNSORTED, 2, 4);
        flaky.losePower();
        assertThat(flaky.read(UNSORTED)).isEqualTo(range(0, 4));
      }
    }
  }

  @Test
  void backgroundFlushIsTriedAgainAfterAFailure() {
    try (TestNode busy = new TestNode(StorageOptions.DEFAULT.withRows(SEGMENT_ROWS, BUFFER_ROWS))) {
      busy.disk.failWhen((_, path) -> path.toString().endsWith(".segment"));
      busy.insert(SORTED, 0, 6);
      busy.insert(SORTED, 6, 12);
      await().until(() -> busy.engine.stats().backgroundFailures() > 0);
      assertThat(busy.read(SORTED)).isEqualTo(range(0, 12));
      busy.disk.heal();
      await().until(() -> busy.stats(SORTED).segmentRows() == 12);
    }
  }
}
