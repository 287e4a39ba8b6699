package io.teraleaf.storage;

import static io.teraleaf.storage.TestNode.FOLDER;
import static io.teraleaf.storage.TestNode.SMALL;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.UNSORTED;
import static io.teraleaf.storage.TestNode.addressesById;
import static io.teraleaf.storage.TestNode.assertFails;
import static io.teraleaf.storage.TestNode.range;
import static io.teraleaf.storage.TestNode.sorted;
import static io.teraleaf.storage.TestNode.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.log.LogEnd;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.replica.Arrivals;
import io.teraleaf.storage.replica.CopyImage;
import io.teraleaf.storage.replica.CopyRebuild;
import io.teraleaf.storage.replica.CopySink;
import io.teraleaf.storage.replica.CopySource;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.SegmentName;
import io.teraleaf.storage.table.TableSnapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two copies of a partition, with the test as the network between them. */
class ReplicaTest {
  private static final TableSchema ROWSTORE =
      table(3, List.of()).withOptions(new TableOptions(true, false, false, 1));

  private final TestNode first = new TestNode(SMALL);
  private final TestNode second = new TestNode(SMALL);
  private final List<SegmentName> fetched = new ArrayList<>();

  /** Ships each record as it is written. */
  private final class Wire extends FakeFollowers {
    final CopySink sink = second.partition.replica().openSink(_ -> {});
    SqlException loss;

    @Override
    public boolean send(List<LogRecord> records) {
      if (loss == null) {
        sink.append(records, names -> fetch(first, names, sink.arrivals()), () -> {});
      }
      return true;
    }

    @Override
    public void awaitSynced() {
      if (loss != null) {
        throw loss;
      }
    }
  }

  @BeforeEach
  void follow() {
    second.partition.replica().stepDown();
  }

  @AfterEach
  void close() {
    first.close();
    second.close();
  }

  private Wire connect() {
    Wire wire = new Wire();
    first.partition.replica().stepDown();
    first.partition.replica().lead(2, wire);
    return wire;
  }

  private void fetch(TestNode from, List<SegmentName> names, Arrivals to) {
    for (SegmentName name : names) {
      byte[] file = from.disk.readAll(name.in(FOLDER));
      to.receive(name, file.length, () -> new ByteReader(file));
      fetched.add(name);
    }
  }

  private void promoteSecond() {
    second.clock.observe(first.clock.next());
    second.partition.replica().lead(3, new FakeFollowers());
  }

  private void rebuild(TestNode from, TestNode to) {
    to.partition.close();
    try (CopySource source = from.partition.replica().openSource()) {
      ByteWriter bytes = new ByteWriter();
      source.image().write(bytes);
      CopyRebuild rebuild = new CopyRebuild(to.disk, FOLDER);
      rebuild.install(
          CopyImage.read(new ByteReader(bytes.toByteArray())),
          names -> fetch(from, names, rebuild.arrivals()));
    }
    to.partition = to.engine.open(FOLDER);
  }

  private static Map<Long, Long> addresses(TestNode node, TableSchema table) {
    try (TableSnapshot snapshot = node.partition.snapshot(table.id(), node.now(), null)) {
      return addressesById(snapshot);
    }
  }

  @Test
  void aFollowerHasTheSameRowsAtTheSameAddressesAndTheirOldVersions() {
    Wire wire = connect();
    long early = first.insert(SORTED, 0, 5);
    for (int from = 5; from < 200; from += 39) {
      for (TableSchema table : List.of(SORTED, ROWSTORE)) {
        first.insert(table, from, from + 3);
        first.insert(table, from + 3, from + 39);
      }
      first.partition.maintain();
      second.partition.checkpoint();
    }
    first.partition.optimize(SORTED.id(), OptimizeMode.FULL);
    assertFails(ErrorCode.NOT_PRIMARY, () -> second.read(SORTED));
    assertFails(ErrorCode.NOT_PRIMARY, () -> second.insert(SORTED, 900, 901));
    wire.sink.close();

    promoteSecond();
    assertThat(addresses(second, SORTED)).hasSize(200).isEqualTo(addresses(first, SORTED));
    assertThat(addresses(second, ROWSTORE)).hasSize(195).isEqualTo(addresses(first, ROWSTORE));
    assertThat(sorted(second.read(SORTED, ReadView.at(early)))).isEqualTo(range(0, 5));
    second.insert(ROWSTORE, 200, 300);
    second.losePower();
    assertThat(second.read(SORTED)).isEqualTo(range(0, 200));
    assertThat(second.read(ROWSTORE)).isEqualTo(range(5, 300));
  }

  @Test
  void aRestartedCopyNeverReusesTheNameOfASegmentThatAnotherMayStillHave() {
    long aborted = first.write(ROWSTORE, 0, 50);
    first.partition.prepare(aborted, 7);
    List<Path> named = first.files(".segment");
    first.partition.abort(aborted);
    first.partition.checkpoint();
    assertThat(first.files(".segment")).isEmpty();

    first.losePower();
    first.insert(ROWSTORE, 0, 50);
    assertThat(first.files(".segment")).isNotEmpty().doesNotContainAnyElementsOf(named);
  }

  @Test
  void thePromotedCopyKnowsWhatIsPreparedAndWhatHasCommitted() {
    Wire wire = connect();
    long floor = first.clock.next();
    long committed = first.write(SORTED, 0, 2);
    long timestamp = first.partition.commit(committed);
    long prepared = first.write(SORTED, 2, 50);
    first.partition.prepare(prepared, 7);
    long open = first.write(SORTED, 50, 52);
    assertThat(first.partition.outcome(open, floor)).isEqualTo(new Outcome.Pending());
    wire.sink.close();

    promoteSecond();
    assertThat(second.partition.outcome(committed, floor))
        .isEqualTo(new Outcome.Committed(timestamp));
    assertThat(second.partition.outcome(open, floor)).isEqualTo(new Outcome.RolledBack());
    second.partition.commitPrepared(prepared, second.clock.next());
    assertThat(second.read(SORTED)).isEqualTo(range(0, 50));

    second.restart(second.disk);
    assertThat(second.partition.outcome(committed, floor)).isEqualTo(new Outcome.Unknown());
  }

  @Test
  void aCommitThatIsNoLongerRememberedIsNeverCalledRolledBack() {
    long floor = first.clock.next();
    long oldest = first.write(UNSORTED, 0, 1);
    first.partition.commit(oldest);
    for (int commit = 1; commit < 4096; commit++) {
      first.insert(UNSORTED, commit, commit + 1);
    }
    assertThat(first.partition.outcome(oldest, floor)).isInstanceOf(Outcome.Committed.class);
    first.insert(UNSORTED, 5000, 5001);
    assertThat(first.partition.outcome(oldest, floor)).isEqualTo(new Outcome.Unknown());
  }

  @Test
  void aCopyThatIsBehindContinuesFromTheLogUntilACheckpointDeletesIt() {
    first.insert(SORTED, 0, 3);
    first.restart(first.disk.afterKill());
    first.insert(SORTED, 3, 60);
    try (CopySource source = first.partition.replica().openSource();
        CopySink sink = second.partition.replica().openSink(_ -> {})) {
      first.partition.optimize(SORTED.id(), OptimizeMode.FULL);
      first.partition.releaseBefore(first.clock.next());
      first.partition.checkpoint();
      assertThat(source.canContinue(sink.end())).isTrue();
      sink.append(source.after(0), names -> fetch(first, names, sink.arrivals()), () -> {});
      assertThat(source.after(sink.end().sequence())).isEmpty();
    }
    try (CopySource source = first.partition.replica().openSource()) {
      assertThat(source.canContinue(new LogEnd(0, 0))).isFalse();
    }
    promoteSecond();
    assertThat(second.read(SORTED)).isEqualTo(range(0, 60));
  }

  @Test
  void aDeposedPrimaryLosesItsUnacknowledgedTailAndKeepsItsSoundSegments() {
    Wire wire = connect();
    first.insert(SORTED, 0, 96);
    wire.loss = new SqlException(ErrorCode.NOT_PRIMARY, "deposed");
    assertFails(ErrorCode.COMMIT_OUTCOME_UNKNOWN, () -> first.insert(SORTED, 500, 532));
    wire.sink.close();
    first.partition.replica().stepDown();
    promoteSecond();
    second.insert(SORTED, 96, 128);
    try (CopySource source = second.partition.replica().openSource()) {
      assertThat(source.canContinue(first.partition.replica().history().end())).isFalse();
    }
    first.disk.flipBit(first.files(".segment").getFirst(), 65);
    assertFails(ErrorCode.CORRUPT_FILE, first.partition.replica()::verify);

    fetched.clear();
    rebuild(second, first);
    assertThat(fetched).extracting(SegmentName::id).containsExactly(1L, 4L);
    first.losePower();
    assertThat(first.read(SORTED)).isEqualTo(range(0, 128));
  }

  @Test
  void aCrashDuringARebuildLeavesTheOldCopyTheNewOneOrNone() {
    second.partition.replica().lead(2, new FakeFollowers());
    second.insert(SORTED, 0, 70);
    for (int calls = 1; ; calls++) {
      try (TestNode target = new TestNode(SMALL, 64 << 20, calls)) {
        target.insert(SORTED, 500, 540);
        target.partition.close();
        AtomicInteger left = new AtomicInteger(calls);
        SimulatedDisk disk = target.disk;
        disk.beforeEachCall((_, _) -> {
          if (left.decrementAndGet() == 0) {
            disk.crash();
          }
        });
        Throwable failure = catchThrowable(() -> rebuild(second, target));
        if (left.get() > 0) {
          assertThat(failure).isNull();
          return;
        }
        Throwable refusal = catchThrowable(target::losePower);
        if (refusal == null) {
          assertThat(target.read(SORTED)).isIn(range(0, 70), range(500, 540));
        } else {
          assertThat(refusal).hasMessageContaining("checkpoint");
        }
      }
    }
  }

  @Test
  void aDrainedPrimaryHoldsNewTransactionsBackUntilItStepsDown() {
    long open = first.write(SORTED, 0, 2);
    assertThat(first.partition.replica().drain(Duration.ZERO)).containsExactly(open);
    first.insert(SORTED, 2, 4);
    first.partition.commit(open);
    assertThat(first.partition.replica().drain(Duration.ZERO)).isEmpty();

    FutureTask<Long> held = new FutureTask<>(() -> first.insert(SORTED, 4, 6));
    Thread thread = Thread.ofPlatform().start(held);
    await().until(() -> thread.getState() == Thread.State.WAITING);
    assertThat(first.read(SORTED)).isEqualTo(range(0, 4));
    first.partition.replica().stepDown();
    assertThatThrownBy(held::get)
        .cause()
        .hasFieldOrPropertyWithValue("code", ErrorCode.NOT_PRIMARY);
  }
}
