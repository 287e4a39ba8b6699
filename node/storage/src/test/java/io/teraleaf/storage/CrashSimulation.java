package io.teraleaf.storage;

import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.UNSORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.TableSnapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;

/** Random work on two partitions, with crashes and failing calls, checked against a model. */
final class CrashSimulation {
  private static final int HOME = 0;
  private static final int OTHER = 1;
  private static final TableSchema ROWSTORE =
      new TableSchema(
          3,
          0,
          "shop",
          "t3",
          SORTED.columns(),
          List.of(0),
          List.of(),
          List.of(
              new IndexSchema(
                  4,
                  "id",
                  IndexSchema.Kind.UNIQUE,
                  false,
                  List.of(0),
                  IndexSchema.State.READY,
                  "")),
          new TableOptions(true, false, false, 1),
          "");
  private static final List<Place> PLACES =
      List.of(
          new Place(HOME, SORTED),
          new Place(HOME, UNSORTED),
          new Place(HOME, ROWSTORE),
          new Place(OTHER, ROWSTORE),
          new Place(OTHER, SORTED),
          new Place(OTHER, UNSORTED));

  private record Place(int partition, TableSchema table) {}

  /** The insert of a row, or its delete. */
  private record Row(Place place, long id, boolean deleted) {}

  private record Version(long timestamp, int rowCount) {}

  private final Random random;
  private final TestNode node;
  private final List<Partition> partitions = new ArrayList<>();
  private final List<Row> committed = new ArrayList<>();
  private final List<Version> versions = new ArrayList<>();
  private List<Row> uncertain = List.of();
  private long transaction;
  private long nextId;
  private long keptFrom;

  CrashSimulation(long seed) {
    random = new Random(seed);
    long logBytes = random.nextBoolean() ? 1500 : 200_000;
    node = new TestNode(TestNode.SMALL.withBytes(1 << 20, 1 << 20, logBytes), 64 << 20, seed);
    partitions.add(node.partition);
    partitions.add(FakeFollowers.alone(node.engine.create(folder(OTHER))));
  }

  void run(int failures) {
    for (int failure = 0; failure < failures; failure++) {
      armFailure();
      assertThatThrownBy(this::workUntilFailure)
          .isInstanceOfSatisfying(
              SqlException.class,
              e ->
                  assertThat(e.code())
                      .as(e.getMessage())
                      .isIn(
                          ErrorCode.STORAGE_FAILURE,
                          ErrorCode.DISK_FULL,
                          ErrorCode.COMMIT_OUTCOME_UNKNOWN));
      boolean restarts = node.disk.hasCrashed() || random.nextInt(3) == 0;
      if (restarts) {
        restart();
      } else {
        node.disk.heal();
        partitions.forEach(partition -> partition.abortIfActive(transaction));
        partitions.forEach(partition -> partition.outcome(transaction, Long.MAX_VALUE));
      }
      resolveInDoubt();
      check();
      if (restarts) {
        keptFrom = node.clock.next();
        partitions.forEach(partition -> partition.releaseBefore(keptFrom));
        assertThat(node.files(".segment"))
            .filteredOn(file -> !isOfRowstore(file))
            .hasSize((int) node.engine.stats().tables().segments());
      }
    }
    checkOrderAfterOptimize();
    partitions.forEach(partition -> partition.dropTable(ROWSTORE.id()));
    node.disk.crash();
    restart();
    assertThat(node.files(".segment")).noneMatch(CrashSimulation::isOfRowstore);
    node.close();
  }

  private static boolean isOfRowstore(Path file) {
    return String.valueOf(file.getFileName()).startsWith(ROWSTORE.id() + "-");
  }

  private void armFailure() {
    SimulatedDisk disk = node.disk;
    long first = disk.calls() + random.nextInt(1, 120);
    switch (random.nextInt(5)) {
      case 0 -> {
        Random dice = new Random(random.nextLong());
        disk.failWhen((_, _) -> disk.calls() >= first && dice.nextInt(3) == 0);
      }
      case 1 -> disk.limitCapacity(disk.usedBytes() + random.nextInt(3000));
      default -> disk.crashAfter(first - disk.calls());
    }
  }

  private void workUntilFailure() {
    while (true) {
      Place place = PLACES.get(random.nextInt(PLACES.size()));
      Partition partition = partitions.get(place.partition());
      switch (random.nextInt(14)) {
        case 0, 1 -> partition.maintain();
        case 2 -> partition.checkpoint();
        case 3 ->
            partition.optimize(
                place.table().id(), RandomColumns.pick(random, OptimizeMode.values()));
        case 4 -> releaseSomeVersions();
        case 5 -> checkSomeVersion();
        case 6, 7, 8 -> transact(PLACES);
        default ->
            transact(PLACES.stream().filter(p -> p.partition() == place.partition()).toList());
      }
    }
  }

  private void transact(List<Place> places) {
    transaction = node.nextTransaction();
    List<Partition> touched =
        places.stream().map(Place::partition).distinct().map(partitions::get).toList();
    touched.forEach(partition -> partition.begin(transaction));
    List<Row> rows = new ArrayList<>();
    for (int statement = 1, last = random.nextInt(1, 5); statement <= last; statement++) {
      List<Row> added =
          statement == 1 && random.nextInt(3) == 0
              ? deleteStatement(places.get(random.nextInt(places.size())))
              : appendStatement(places, statement);
      int number = statement;
      if (random.nextInt(5) == 0) {
        touched.forEach(partition -> partition.undoFrom(transaction, number));
      } else {
        rows.addAll(added);
      }
    }
    long above = touched.size() > 1 ? partitions.get(OTHER).prepare(transaction, HOME) : 0;
    if (random.nextInt(8) == 0) {
      touched.forEach(partition -> partition.abort(transaction));
      return;
    }
    long timestamp;
    try {
      Partition first = touched.getFirst();
      timestamp =
          touched.size() > 1 ? first.commitAsHome(transaction, above) : first.commit(transaction);
    } catch (SqlException e) {
      uncertain = e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN ? rows : List.of();
      throw e;
    }
    committed.addAll(rows);
    // A commit of nothing is not logged, so a restart may give out its timestamp again.
    if (!rows.isEmpty()) {
      versions.add(new Version(timestamp, committed.size()));
    }
    if (touched.size() > 1) {
      partitions.get(OTHER).commitPrepared(transaction, timestamp);
      if (random.nextBoolean()) {
        partitions.get(OTHER).sync();
        partitions.get(HOME).forget(transaction);
      }
    }
  }

  private List<Row> appendStatement(List<Place> places, int statement) {
    List<Row> rows = new ArrayList<>();
    for (int batch = random.nextInt(1, 3); batch > 0; batch--) {
      Place place = places.get(random.nextInt(places.size()));
      long from = nextId;
      nextId += random.nextInt(1, random.nextInt(8) == 0 ? 70 : 4);
      partitions
          .get(place.partition())
          .append(
              TestNode.step(transaction, statement), place.table(), TestNode.rows(from, nextId));
      TestNode.range(from, nextId).forEach(id -> rows.add(new Row(place, id, false)));
    }
    return rows;
  }

  private List<Row> deleteStatement(Place place) {
    Partition partition = partitions.get(place.partition());
    int oneIn = RandomColumns.pick(random, 2, 20);
    List<Row> rows = new ArrayList<>();
    LongStream.Builder addresses = LongStream.builder();
    try (TableSnapshot snapshot = partition.snapshot(place.table().id(), node.now(), null)) {
      TestNode.addressesById(snapshot)
          .forEach((id, address) -> {
            if (random.nextInt(oneIn) == 0) {
              rows.add(new Row(place, id, true));
              addresses.add(address);
            }
          });
    }
    if (!rows.isEmpty()) {
      partition.delete(TestNode.step(transaction, 1), place.table(), addresses.build().toArray());
    }
    return rows;
  }

  /** Recovery may crash too, any number of times. */
  private void restart() {
    while (true) {
      SimulatedDisk next =
          random.nextInt(3) == 0 ? node.disk.afterKill() : node.disk.afterPowerLoss();
      node.close();
      node.boot(next);
      boolean crashesAgain = random.nextInt(3) == 0;
      if (crashesAgain) {
        next.crashAfter(random.nextInt(30));
      }
      try {
        partitions.set(HOME, FakeFollowers.alone(node.engine.open(folder(HOME))));
        partitions.set(OTHER, FakeFollowers.alone(node.engine.open(folder(OTHER))));
        resolveInDoubt();
      } catch (SqlException e) {
        assertThat(e).hasMessageContaining("crashed");
        continue;
      }
      if (!crashesAgain) {
        return;
      }
    }
  }

  private void resolveInDoubt() {
    Partition home = partitions.get(HOME);
    Partition other = partitions.get(OTHER);
    for (InDoubt doubt : other.inDoubt()) {
      long id = doubt.transactionId();
      if (home.outcome(id, Long.MAX_VALUE) instanceof Outcome.Committed(long timestamp)) {
        other.commitPrepared(id, timestamp);
      } else {
        other.abort(id);
      }
    }
    other.sync();
    home.decisions().forEach(decision -> home.forget(decision.transactionId()));
  }

  private void check() {
    long now = node.clock.next();
    if (!uncertain.isEmpty()) {
      Row probe = uncertain.getFirst();
      if (read(probe.place(), now).contains(probe.id()) != probe.deleted()) {
        committed.addAll(uncertain);
      }
      uncertain = List.of();
    }
    PLACES.forEach(place -> checkRows(place, now, committed.size()));
    if (!versions.isEmpty()) {
      Version version = versions.get(random.nextInt(versions.size()));
      for (Place place : PLACES) {
        try {
          checkRows(place, version.timestamp(), version.rowCount());
        } catch (SqlException e) {
          assertThat(e.code()).isEqualTo(ErrorCode.SNAPSHOT_TOO_OLD);
        }
      }
    }
  }

  private Optional<Version> someKeptVersion() {
    List<Version> kept =
        versions.stream().filter(version -> version.timestamp() >= keptFrom).toList();
    return kept.isEmpty() ? Optional.empty() : Optional.of(kept.get(random.nextInt(kept.size())));
  }

  private void releaseSomeVersions() {
    someKeptVersion().ifPresent(version -> keptFrom = version.timestamp());
    partitions.forEach(partition -> partition.releaseBefore(keptFrom));
  }

  private void checkSomeVersion() {
    someKeptVersion()
        .ifPresent(version ->
            PLACES.forEach(place -> checkRows(place, version.timestamp(), version.rowCount())));
  }

  private void checkOrderAfterOptimize() {
    for (Place place : PLACES) {
      Partition partition = partitions.get(place.partition());
      partition.optimize(place.table().id(), OptimizeMode.FULL);
      try (TableSnapshot snapshot = partition.snapshot(place.table().id(), node.now(), null)) {
        List<Batch> batches =
            TestNode.segments(snapshot).stream()
                .map(segment -> segment.read(0, segment.rowCount()))
                .toList();
        assertThat(TestNode.isSorted(place.table(), batches)).isTrue();
        List<Long> ids = TestNode.ids(place.table(), snapshot);
        assertThat(place.table().sortKey().isEmpty() ? ids : TestNode.sorted(ids))
            .isEqualTo(expected(place, committed.size()));
      }
    }
  }

  private void checkRows(Place place, long timestamp, int rowCount) {
    assertThat(TestNode.sorted(read(place, timestamp))).isEqualTo(expected(place, rowCount));
  }

  private List<Long> expected(Place place, int rowCount) {
    Set<Long> ids = new LinkedHashSet<>();
    for (Row row : committed.subList(0, rowCount)) {
      if (row.place().equals(place)) {
        assertThat(row.deleted() ? ids.remove(row.id()) : ids.add(row.id())).isTrue();
      }
    }
    return List.copyOf(ids);
  }

  private List<Long> read(Place place, long timestamp) {
    try (TableSnapshot snapshot =
        partitions
            .get(place.partition())
            .snapshot(place.table().id(), ReadView.at(timestamp), null)) {
      return TestNode.ids(place.table(), snapshot);
    }
  }

  private static Path folder(int partition) {
    return TestNode.FOLDER.resolveSibling(Integer.toString(partition));
  }
}
