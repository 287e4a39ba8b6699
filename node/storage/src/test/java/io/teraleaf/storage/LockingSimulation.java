package io.teraleaf.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Interleaves transactions on one thread, also in the middle of flushes and merges, and predicts
 * the outcome of every call from a model. Nothing may wait, so a wait shows as a timeout.
 */
final class LockingSimulation {
  private static final int KEYS = 120;
  private static final long NEVER = Long.MAX_VALUE;

  private static final class Version {
    final long key;
    final long number;
    long from = NEVER;
    long to = NEVER;

    Version(long key, long number) {
      this.key = key;
      this.number = number;
    }
  }

  private record Change(int step, Version version, boolean deletes) {}

  private final class Client {
    final long id = node.nextTransaction();
    final long snapshot = random.nextInt(3) == 0 ? node.clock.next() : WriteStep.NO_SNAPSHOT;
    final List<Change> changes = new ArrayList<>();
    final List<Integer> statements = new ArrayList<>();
    final Set<Version> locked = new HashSet<>();
    int step;
    long reading = snapshot;
    long preparedAt;
    boolean busy;

    WriteStep writeStep() {
      return new WriteStep(id, statements.getLast(), step, snapshot, Duration.ZERO, () -> {});
    }

    /** With all of its own changes so far. */
    List<Version> sees(long timestamp) {
      List<Version> seen = new ArrayList<>(committedAt(timestamp));
      for (Change change : changes) {
        if (change.deletes()) {
          seen.remove(change.version());
        } else {
          seen.add(change.version());
        }
      }
      return seen;
    }

    boolean holds(long key) {
      return locked.stream().anyMatch(version -> version.key == key)
          || changes.stream().anyMatch(change -> !change.deletes() && change.version().key == key);
    }
  }

  private final Random random;
  private final TestNode node;
  private final KeyedTable table;
  private final List<Version> history = new ArrayList<>();
  private final Map<Long, Version> byNumber = new HashMap<>();
  private final List<Client> clients = new ArrayList<>();
  private final Map<ErrorCode, Integer> refusals = new EnumMap<>(ErrorCode.class);
  private boolean maintaining;
  private int depth;

  LockingSimulation(long seed) {
    random = new Random(seed);
    table = KeyedTable.of(RandomColumns.pick(random, KeyedTable.Layout.values()));
    StorageOptions options =
        TestNode.SMALL
            .withRows(random.nextBoolean() ? 8 : 100, 6)
            .withBytes(1 << 20, 1 << 20, random.nextBoolean() ? 3000 : 200_000)
            .withTimes(Duration.ZERO, Duration.ZERO);
    node = new TestNode(options, 64 << 20, seed);
    interleaveWithSegmentWrites();
  }

  void run(int actions) {
    for (int action = 0; action < actions; action++) {
      if (random.nextInt(150) == 0) {
        restart();
      } else {
        act();
      }
    }
    while (!clients.isEmpty()) {
      finish(clients.getFirst());
    }
    node.partition.optimize(table.schema().id(), OptimizeMode.FULL);
    checkCommitted();
    assertThat(node.stats(table.schema()).rows()).isEqualTo(committedAt(NEVER - 1).size());
    node.partition.releaseBefore(node.clock.next());
    if (!table.schema().options().rowstore()) {
      assertThat(node.stats(table.schema()).deadRows()).isZero();
      assertThat(node.files(".segment")).hasSize((int) node.stats(table.schema()).segments());
      assertThat(node.budget.usedBytes()).isZero();
    }
    assertThat(refusals).containsKeys(ErrorCode.DUPLICATE_KEY, ErrorCode.LOCK_WAIT_TIMEOUT);
    node.close();
  }

  private void interleaveWithSegmentWrites() {
    node.disk.beforeEachCall((call, path) -> {
      if (maintaining
          && depth == 0
          && call == SimulatedDisk.Call.CREATE
          && path.toString().endsWith(".segment")) {
        meanwhile();
      }
    });
  }

  private void meanwhile() {
    depth++;
    for (int left = depth > 2 ? 0 : random.nextInt(6); left > 0; left--) {
      act();
    }
    depth--;
  }

  private void act() {
    int dice = random.nextInt(20);
    if (dice < 2) {
      maintain();
    } else if (dice == 2) {
      node.partition.releaseBefore(
          clients.stream()
              .mapToLong(client -> client.reading)
              .reduce(node.clock.next(), Math::min));
    } else if (clients.size() < 2 || (dice == 3 && clients.size() < 5)) {
      clients.add(new Client());
      node.partition.begin(clients.getLast().id);
    } else {
      Client client = clients.get(random.nextInt(clients.size()));
      if (client.busy) {
        return;
      }
      if (client.preparedAt != 0 || dice < 9) {
        finish(client);
      } else if (dice == 9 && !client.statements.isEmpty()) {
        undo(client, client.statements.get(random.nextInt(client.statements.size())));
      } else {
        runStatement(client);
      }
    }
  }

  private void maintain() {
    if (maintaining) {
      return;
    }
    maintaining = true;
    switch (random.nextInt(4)) {
      case 0 -> node.partition.checkpoint();
      case 1 ->
          node.partition.optimize(
              table.schema().id(), RandomColumns.pick(random, OptimizeMode.values()));
      default -> node.partition.maintain();
    }
    maintaining = false;
  }

  private void runStatement(Client client) {
    client.busy = true;
    client.statements.add(++client.step);
    boolean succeeded =
        switch (random.nextInt(4)) {
          case 0 -> insertSome(client);
          case 1 -> upsertSome(client);
          default -> updateSome(client);
        };
    if (!succeeded) {
      undo(client, client.statements.getLast());
    }
    client.reading = client.snapshot;
    client.busy = false;
  }

  private boolean insertSome(Client client) {
    Set<Long> taken = new HashSet<>();
    client.sees(NEVER - 1).forEach(version -> taken.add(version.key));
    boolean careful = random.nextInt(3) > 0;
    for (int left = random.nextInt(1, 14); left > 0; left--) {
      long key = random.nextInt(KEYS);
      if ((taken.add(key) || !careful) && !insert(client, key)) {
        return false;
      }
    }
    return true;
  }

  private boolean insert(Client client, long key) {
    Version version = new Version(key, byNumber.size());
    byNumber.put(version.number, version);
    Optional<Version> latest = withKey(client.sees(NEVER - 1), key);
    ErrorCode expected =
        isHeldByOther(client, key)
            ? ErrorCode.LOCK_WAIT_TIMEOUT
            : latest.isPresent() ? ErrorCode.DUPLICATE_KEY : conflictIfChanged(client, key);
    if (!expect(
        expected,
        () ->
            node.partition.append(
                client.writeStep(), table.schema(), KeyedTable.row(key, version.number)))) {
      return false;
    }
    client.changes.add(new Change(client.step, version, false));
    return true;
  }

  private boolean upsertSome(Client client) {
    for (int left = random.nextInt(1, 12); left > 0; left--) {
      long key = random.nextInt(random.nextBoolean() ? 10 : KEYS);
      Optional<Version> latest = withKey(client.sees(NEVER - 1), key);
      boolean held = isHeldByOther(client, key);
      if (!held) {
        latest.filter(version -> version.from != NEVER).ifPresent(client.locked::add);
      }
      KeyMatches[] found = {null};
      if (!expect(
          held ? ErrorCode.LOCK_WAIT_TIMEOUT : conflictIfChanged(client, key),
          () ->
              found[0] =
                  node.partition.lockKeys(
                      client.writeStep(),
                      table.schema(),
                      table.primaryKey(),
                      KeyedTable.keys(key)))) {
        return false;
      }
      assertThat(found[0].addresses()).hasSize(latest.isPresent() ? 1 : 0);
      if (random.nextInt(6) == 0) {
        meanwhile();
      }
      client.step++;
      if (latest.isPresent()) {
        assertThat(KeyedTable.at(found[0].rows(), 1, 0)).isEqualTo(latest.get().number);
        assertThat(delete(client, latest.get(), found[0].addresses()[0])).isTrue();
      }
      if (!insert(client, key)) {
        return false;
      }
      if (random.nextInt(8) == 0) {
        undo(client, client.step);
      }
      client.step++;
    }
    return true;
  }

  private boolean updateSome(Client client) {
    client.reading = Math.min(client.snapshot, node.clock.next());
    List<Version> expected = client.sees(client.reading);
    List<KeyedTable.Row> rows = readAndCheck(client, expected);
    if (rows == null) {
      return false;
    }
    meanwhile();
    List<KeyedTable.Row> chosen = new ArrayList<>(rows);
    Collections.shuffle(chosen, random);
    for (KeyedTable.Row row : chosen.subList(0, Math.min(chosen.size(), random.nextInt(10)))) {
      if (!delete(client, byNumber.get(row.version()), row.address())
          || (random.nextInt(4) > 0 && !insert(client, row.key()))) {
        return false;
      }
    }
    // A statement never sees its own changes.
    readAndCheck(client, expected);
    return true;
  }

  /** Gives null if it would have had to wait for a prepared transaction. */
  private List<KeyedTable.Row> readAndCheck(Client client, List<Version> visible) {
    ReadView view = new ReadView(client.reading, client.id, client.statements.getLast());
    int way = random.nextInt(3);
    long wanted = random.nextInt(way == 0 ? 10 : KeyedTable.TAGS);
    List<KeyedTable.Row> rows;
    try {
      rows =
          switch (way) {
            case 0 -> table.seekKey(node.partition, view, wanted);
            case 1 -> table.seekTag(node.partition, view, wanted);
            default -> table.scan(node.partition, view);
          };
    } catch (SqlException e) {
      assertThat(e.code()).isEqualTo(ErrorCode.LOCK_WAIT_TIMEOUT);
      assertThat(clients).anyMatch(other -> other.preparedAt != 0);
      return null;
    }
    // What was read before a prepared transaction committed below it has not been touched by it.
    List<Version> now = new ArrayList<>(visible);
    now.removeIf(version -> version.to <= client.reading);
    committedAt(client.reading).stream()
        .filter(version -> !now.contains(version))
        .filter(version ->
            client.changes.stream()
                .noneMatch(
                    change -> change.version() == version && change.step() < view.statement()))
        .forEach(now::add);
    assertThat(rows.stream().map(KeyedTable.Row::version).sorted().toList())
        .isEqualTo(
            now.stream()
                .filter(version ->
                    way == 2
                        || (way == 0 ? version.key : version.number % KeyedTable.TAGS) == wanted)
                .map(version -> version.number)
                .sorted()
                .toList());
    for (Client other : clients) {
      if (other.preparedAt != 0 && other.preparedAt <= client.reading) {
        assertThat(
                other.changes.stream()
                    .filter(Change::deletes)
                    .map(change -> change.version().number))
            .noneMatch(number -> rows.stream().anyMatch(row -> row.version() == number));
      }
    }
    return rows;
  }

  private boolean delete(Client client, Version version, long address) {
    Runnable call =
        () -> node.partition.delete(client.writeStep(), table.schema(), new long[] {address});
    if (version.to != NEVER) {
      refuseChanged(client, version, call);
      return false;
    }
    boolean held =
        clients.stream().anyMatch(other -> other != client && other.locked.contains(version));
    if (!expect(held ? ErrorCode.LOCK_WAIT_TIMEOUT : null, call)) {
      return false;
    }
    if (version.from != NEVER) {
      client.locked.add(version);
    }
    client.changes.add(new Change(client.step, version, true));
    return true;
  }

  /** It may also have locked the row's successor, so the model asks for that lock as well. */
  private void refuseChanged(Client client, Version version, Runnable call) {
    boolean held = isHeldByOther(client, version.key);
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            SqlException.class,
            e ->
                assertThat(e.code())
                    .isIn(
                        ErrorCode.WRITE_CONFLICT,
                        held ? ErrorCode.LOCK_WAIT_TIMEOUT : ErrorCode.WRITE_CONFLICT));
    if (client.snapshot == WriteStep.NO_SNAPSHOT && !held) {
      node.partition.lockKeys(
          client.writeStep(), table.schema(), table.primaryKey(), KeyedTable.keys(version.key));
      withKey(committedAt(NEVER - 1), version.key).ifPresent(client.locked::add);
    }
  }

  private void undo(Client client, int step) {
    node.partition.undoFrom(client.id, step);
    client.changes.removeIf(change -> change.step() >= step);
  }

  private void finish(Client client) {
    int dice = random.nextInt(8);
    client.busy = true;
    if (dice == 0) {
      node.partition.abort(client.id);
    } else if (client.preparedAt != 0) {
      long timestamp = random.nextBoolean() ? client.preparedAt + 1 : node.clock.next();
      node.partition.commitPrepared(client.id, timestamp);
      apply(client, timestamp);
    } else if (dice < 4) {
      client.preparedAt = node.partition.prepare(client.id, 1);
      client.reading = NEVER;
      // Leaves a timestamp free, for a commit below what others have read at since.
      node.clock.next();
      client.busy = false;
      return;
    } else {
      apply(client, node.partition.commit(client.id));
    }
    clients.remove(client);
  }

  private void apply(Client client, long timestamp) {
    for (Change change : client.changes) {
      if (change.deletes()) {
        change.version().to = timestamp;
      } else {
        change.version().from = timestamp;
        history.add(change.version());
      }
    }
  }

  private void restart() {
    if (random.nextBoolean()) {
      node.restart(node.disk);
    } else {
      node.partition.sync();
      node.losePower();
    }
    interleaveWithSegmentWrites();
    clients.removeIf(client -> client.preparedAt == 0);
    for (Client client : clients) {
      // Only what it changes is in the log.
      client.locked.removeIf(
          version -> client.changes.stream().noneMatch(change -> change.version() == version));
      client.changes.stream()
          .filter(change -> change.deletes() && change.version().from == NEVER)
          .map(Change::version)
          .toList()
          .forEach(own -> client.changes.removeIf(change -> change.version() == own));
    }
    assertThat(node.partition.inDoubt()).hasSameSizeAs(clients);
    node.clock.observe(clients.stream().mapToLong(client -> client.preparedAt + 1).max().orElse(0));
    if (clients.isEmpty()) {
      checkCommitted();
    }
  }

  private void checkCommitted() {
    assertThat(
            table.scan(node.partition, node.now()).stream()
                .map(KeyedTable.Row::version)
                .sorted()
                .toList())
        .isEqualTo(
            committedAt(NEVER - 1).stream().map(version -> version.number).sorted().toList());
  }

  private ErrorCode conflictIfChanged(Client client, long key) {
    return client.snapshot == WriteStep.NO_SNAPSHOT
            || withKey(client.sees(client.snapshot), key)
                .equals(withKey(client.sees(NEVER - 1), key))
        ? null
        : ErrorCode.WRITE_CONFLICT;
  }

  private boolean expect(ErrorCode code, Runnable call) {
    if (code == null) {
      call.run();
      return true;
    }
    TestNode.assertFails(code, call);
    refusals.merge(code, 1, Integer::sum);
    return false;
  }

  private boolean isHeldByOther(Client client, long key) {
    return clients.stream().anyMatch(other -> other != client && other.holds(key));
  }

  private List<Version> committedAt(long timestamp) {
    return history.stream()
        .filter(version -> version.from <= timestamp && timestamp < version.to)
        .toList();
  }

  private static Optional<Version> withKey(List<Version> versions, long key) {
    List<Version> found = versions.stream().filter(version -> version.key == key).toList();
    assertThat(found).hasSizeLessThan(2);
    return found.stream().findFirst();
  }
}
