package io.teraleaf.storage;

import static io.teraleaf.core.error.ErrorCode.DISK_FULL;
import static io.teraleaf.core.error.ErrorCode.INTERRUPTED;
import static io.teraleaf.core.error.ErrorCode.LOCK_WAIT_TIMEOUT;
import static io.teraleaf.core.error.ErrorCode.TABLE_CHANGED;
import static io.teraleaf.core.error.ErrorCode.TRANSACTION_ROLLED_BACK;
import static io.teraleaf.storage.TestNode.SMALL;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.UNSORTED;
import static io.teraleaf.storage.TestNode.assertFails;
import static io.teraleaf.storage.TestNode.range;
import static io.teraleaf.storage.TestNode.rows;
import static io.teraleaf.storage.TestNode.sorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.table.ReadView;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest {
  private final TestNode node = new TestNode(SMALL.withTimes(Duration.ofMillis(30), Duration.ZERO));

  @AfterEach
  void close() {
    node.close();
  }

  private List<Long> readOwn(long transaction, int statement) {
    return sorted(node.read(SORTED, new ReadView(node.clock.next(), transaction, statement)));
  }

  @Test
  void statementSeesOnlyEarlierStatementsOfItsOwnTransaction() {
    long transaction = node.write(SORTED, 0, 40);
    node.partition.append(TestNode.step(transaction, 2), SORTED, rows(40, 42));
    node.partition.append(TestNode.step(transaction, 3), SORTED, rows(42, 90));
    assertThat(readOwn(transaction, 3)).isEqualTo(range(0, 42));
    assertThat(readOwn(transaction, 4)).isEqualTo(range(0, 90));
    assertThat(node.read(SORTED)).isEmpty();
    assertFails(INTERRUPTED, () -> readOwn(transaction, 2));
  }

  @Test
  void undoDeletesTheStatementsFilesAndRefusesItsLateRows() {
    long transaction = node.write(SORTED, 0, 3);
    node.partition.append(TestNode.step(transaction, 2), SORTED, rows(100, 200));
    assertThat(node.files(".segment")).hasSize(3);
    node.partition.undoFrom(transaction, 2);
    assertThat(node.files(".segment")).as("the one that has the first statement's rows").hasSize(1);
    assertFails(
        INTERRUPTED,
        () -> node.partition.append(TestNode.step(transaction, 2), SORTED, rows(200, 201)));
    node.partition.append(TestNode.step(transaction, 3), SORTED, rows(3, 5));
    node.partition.commit(transaction);
    assertThat(node.read(SORTED)).isEqualTo(range(0, 5));
  }

  @Test
  void abortDeletesFilesAndEndsTheTransactionForGood() {
    long transaction = node.write(SORTED, 0, 100);
    node.partition.abort(transaction);
    assertThat(node.files(".segment")).isEmpty();
    assertThat(node.budget.usedBytes()).isZero();
    assertFails(
        TRANSACTION_ROLLED_BACK,
        () -> node.partition.append(TestNode.step(transaction, 2), SORTED, rows(0, 1)));
    assertFails(TRANSACTION_ROLLED_BACK, () -> node.partition.commit(transaction));
  }

  @Test
  void halfAppendedStatementCannotCommit() {
    long transaction = node.write(SORTED, 0, 3);
    node.disk.limitCapacity(0);
    assertFails(
        DISK_FULL,
        () -> node.partition.append(TestNode.step(transaction, 2), SORTED, rows(3, 100)));
    node.disk.heal();
    assertFails(TRANSACTION_ROLLED_BACK, () -> node.partition.commit(transaction));
    assertThat(node.read(SORTED)).isEmpty();
  }

  @Test
  void rowsOfAnotherShapeNeverReachTheLog() {
    long transaction = node.write(SORTED, 0, 3);
    Batch numbers = Batch.of(LongVector.of(1), LongVector.of(2));
    assertThatThrownBy(() -> node.partition.append(TestNode.step(transaction, 2), SORTED, numbers))
        .isInstanceOf(IllegalArgumentException.class);
    node.partition.undoFrom(transaction, 2);
    node.partition.commit(transaction);
    node.losePower();
    assertThat(node.read(SORTED)).isEqualTo(range(0, 3));
  }

  @Test
  void manySmallStatementsFillWholeSegments() {
    long transaction = node.write(UNSORTED, 0, 1);
    for (int id = 1; id < 100; id++) {
      node.partition.append(TestNode.step(transaction, id + 1), UNSORTED, rows(id, id + 1));
    }
    node.partition.commit(transaction);
    assertThat(node.stats(UNSORTED).segments()).isEqualTo(3);
    assertThat(node.read(UNSORTED, node.now())).isEqualTo(range(0, 100));
  }

  @Test
  void bulkRowsStayOutOfTheLog() {
    node.insert(SORTED, 0, 1);
    long before = node.engine.stats().logBytes();
    node.insert(SORTED, 1, 85);
    assertThat(node.engine.stats().logBytes() - before).isLessThan(100);
    assertThat(node.stats(SORTED).bufferedRows()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void preparedTransactionSurvivesAndHoldsUpOnlyItsReaders(boolean checkpoints) {
    long transaction = node.write(SORTED, 0, 35);
    long prepared = node.partition.prepare(transaction, 7);
    if (checkpoints) {
      node.partition.checkpoint();
    }
    node.losePower();
    node.partition.abortIfActive(transaction);
    assertThat(node.partition.inDoubt()).containsExactly(new InDoubt(transaction, prepared, 7));
    assertThat(node.read(SORTED, ReadView.at(prepared - 1))).isEmpty();
    assertThat(node.read(UNSORTED)).isEmpty();
    assertFails(LOCK_WAIT_TIMEOUT, () -> node.read(SORTED));
    node.partition.commitPrepared(transaction, prepared + 5);
    node.partition.commitPrepared(transaction, prepared + 5);
    assertThat(node.read(SORTED, ReadView.at(prepared + 4))).isEmpty();
    assertThat(node.read(SORTED)).isEqualTo(range(0, 35));
  }

  @Test
  void homeRemembersItsDecisionUntilToldToForget() {
    long transaction = node.write(SORTED, 0, 2);
    long above = node.clock.next() + 1_000_000;
    long timestamp = node.partition.commitAsHome(transaction, above);
    assertThat(timestamp).isGreaterThan(above);
    node.partition.checkpoint();
    node.losePower();
    assertThat(node.partition.outcome(transaction, Long.MAX_VALUE))
        .isEqualTo(new Outcome.Committed(timestamp));
    node.partition.forget(transaction);
    node.insert(SORTED, 2, 3);
    node.losePower();
    assertThat(node.partition.decisions()).isEmpty();
  }

  @Test
  void aTransactionThatTheHomeCallsRolledBackCannotCommit() {
    long transaction = node.write(SORTED, 0, 2);
    node.partition.abortIfActive(transaction);
    assertThat(node.partition.outcome(transaction, Long.MAX_VALUE))
        .isEqualTo(new Outcome.RolledBack());
    assertFails(TRANSACTION_ROLLED_BACK, () -> node.partition.commitAsHome(transaction, 0));
  }

  @Test
  void commitFallsAfterEveryReader() {
    ReadView ahead = ReadView.at(node.clock.next() + 1_000_000);
    assertThat(node.read(SORTED, ahead)).isEmpty();
    node.insert(SORTED, 0, 1);
    assertThat(node.read(SORTED, ahead)).isEmpty();
  }

  @Test
  void droppedTableFailsItsWritersAndReaders() {
    node.insert(UNSORTED, 0, 1);
    long transaction = node.write(SORTED, 0, 40);
    node.partition.dropTable(SORTED.id());
    assertFails(TABLE_CHANGED, () -> node.partition.commit(transaction));
    assertThat(node.files(".segment")).isEmpty();
    node.restart(node.disk);
    assertThat(node.partition.tableIds()).containsExactly(UNSORTED.id());
    assertFails(TABLE_CHANGED, () -> node.read(SORTED));
    assertFails(TABLE_CHANGED, () -> node.insert(SORTED, 0, 1));
  }
}
