package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transaction.LockedRows;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Savepoints and the steps of a statement, on a leaf in the process and one across the network. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StepTest {
  private final SimulatedCluster cluster = new SimulatedCluster(1, Role.ALL, 1);
  private final Accounts accounts =
      new Accounts(cluster, TableOptions.DEFAULT, Accounts.PRIMARY, Accounts.UNIQUE_CODE);
  private final Transaction transaction = cluster.begin();

  @AfterEach
  void close() {
    transaction.close();
    cluster.close();
  }

  private static List<Accounts.Row> rows(long from, int count) {
    return LongStream.range(from, from + count)
        .mapToObj(id -> new Accounts.Row(id, id, 0))
        .toList();
  }

  @Test
  void aSavepointOutlivesARollbackToItButNotItsRelease() {
    transaction.savepoint("a");
    transaction.savepoint("b");
    transaction.rollbackTo("A");
    assertFails(
        ErrorCode.UNKNOWN_SAVEPOINT, "SAVEPOINT b does not exist", () -> transaction.release("b"));
    transaction.rollbackTo("a");
    transaction.savepoint("c");
    transaction.release("a");
    assertFails(ErrorCode.UNKNOWN_SAVEPOINT, "c", () -> transaction.rollbackTo("c"));
  }

  @Test
  void locksOutliveARollbackToASavepoint() {
    accounts.insert(new Accounts.Row(1, 1, 0));
    transaction.savepoint("a");
    accounts.add(transaction, 1, 5);
    transaction.rollbackTo("a");
    accounts.commit(other -> assertThat(accounts.lock(other, 1, LockPolicy.SKIP_LOCKED)).isFalse());
  }

  @Test
  void aFailedStepIsRedoneWithoutTheStepsBeforeIt() {
    try (StatementScope statement = transaction.startStatement()) {
      statement.insert(accounts.table, accounts.batchOf(rows(1, 20)));
      statement.nextStep();
      assertFails(
          ErrorCode.DUPLICATE_KEY,
          "Duplicate entry '20' for key 'PRIMARY'",
          () -> {
            statement.insert(accounts.table, accounts.batchOf(rows(20, 20)));
            statement.flush();
          });
      statement.undoStep();
      LockedRows found =
          statement.lockKeys(
              accounts.table,
              accounts.table.indexes().getLast(),
              Batch.of(LongVector.of(21, 20, 3)));
      List<Accounts.Row> matches = Accounts.rowsOf(found.rows());
      assertThat(IntStream.range(0, matches.size()))
          .map(row -> List.of((long) found.keys()[row], matches.get(row).id()))
          .containsExactlyInAnyOrder(List.of(1L, 20L), List.of(2L, 3L));
      statement.update(accounts.table, found.rowIds(), found.rows(), found.rows());
      statement.insert(accounts.table, accounts.batchOf(rows(21, 19)));
      statement.complete();
    }
    transaction.commit();
    assertThat(accounts.read()).isEqualTo(rows(1, 39));
    assertThat(accounts.hiddenCodes()).isEqualTo(SimulatedCluster.ids(1, 39));
  }

  @Test
  void aStatementWithAFailedChangeCannotComplete() {
    accounts.insert(new Accounts.Row(1, 1, 0));
    try (StatementScope statement = transaction.startStatement()) {
      var _ =
          Blocked.failureOf(() -> statement.insert(accounts.table, accounts.batchOf(rows(1, 9))));
      assertFails(ErrorCode.DUPLICATE_KEY, "'1'", statement::complete);
    }
    transaction.commit();
    assertThat(accounts.read()).isEqualTo(rows(1, 1));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("io.teraleaf.cluster.CommitCrashTest#seeds")
  void randomStatementsAndSavepointsEndAsInAModel(long seed) {
    Random random = new Random(seed);
    boolean reference = seed % 3 == 0;
    Accounts table =
        new Accounts(
            cluster,
            Accounts.options(seed % 2 == 0, reference),
            Accounts.PRIMARY,
            Accounts.UNIQUE_CODE);
    SortedMap<Long, Accounts.Row> model = new TreeMap<>();
    List<Map<Long, Accounts.Row>> saved = new ArrayList<>();
    for (int round = 0; round < 120; round++) {
      int choice = random.nextInt(10);
      if (choice == 0) {
        transaction.savepoint("s" + saved.size());
        saved.add(Map.copyOf(model));
      } else if (choice == 1 && !saved.isEmpty()) {
        int target = random.nextInt(saved.size());
        transaction.rollbackTo("s" + target);
        saved.subList(target + 1, saved.size()).clear();
        model.clear();
        model.putAll(saved.getLast());
      } else {
        change(table, model, new Accounts.Row(random.nextInt(12), random.nextInt(16), round));
      }
      assertThat(table.read(transaction)).containsExactlyElementsOf(model.values());
    }
    transaction.commit();
    List<Accounts.Row> expected = List.copyOf(model.values());
    if (reference) {
      assertThat(table.copies()).containsExactly(expected, expected);
    } else {
      assertThat(table.read()).isEqualTo(expected);
      assertThat(table.hiddenCodes())
          .containsExactlyElementsOf(
              expected.stream()
                  .map(Accounts.Row::code)
                  .filter(code -> code != 0)
                  .sorted()
                  .toList());
    }
  }

  /** Inserts the row, or updates or deletes the one with its id. */
  private void change(Accounts table, Map<Long, Accounts.Row> model, Accounts.Row row) {
    if (model.containsKey(row.id()) && row.balance() % 3 == 0) {
      table.delete(transaction, row.id());
      model.remove(row.id());
      return;
    }
    Runnable write =
        model.containsKey(row.id())
            ? () -> table.update(transaction, row.id(), _ -> row)
            : () -> table.insert(transaction, row);
    if (row.code() != 0
        && model.values().stream()
            .anyMatch(old -> old.code() == row.code() && old.id() != row.id())) {
      assertFails(
          ErrorCode.DUPLICATE_KEY, "Duplicate entry '" + row.code() + "' for key 'code'", write);
    } else {
      write.run();
      model.put(row.id(), row);
    }
  }
}
