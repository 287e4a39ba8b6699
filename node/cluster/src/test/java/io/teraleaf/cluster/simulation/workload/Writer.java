package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Collections;
import java.util.List;

/** A client that runs random transactions and enters them in the ledger. */
final class Writer {
  private static final int ACCOUNTS = 8;
  private static final int MAX_BULK_ROWS = 150;

  private final Ledger ledger;
  private final Statements statements;

  Writer(Ledger ledger, Statements statements) {
    this.ledger = ledger;
    this.statements = statements;
  }

  void openAccounts() {
    Ledger.Entry entry = ledger.open();
    entry.changes.add(new Change(Change.Kind.INSERT, Schema.ACCOUNTS, 0, ACCOUNTS, 0));
    run(entry, true);
  }

  /** Fails if anything has left a lock behind. */
  void touchEveryRow() {
    Ledger.Entry entry = ledger.open();
    for (String table : Schema.BESIDE_RECEIPTS) {
      entry.changes.add(new Change(Change.Kind.ADD, table, 0, Integer.MAX_VALUE, 1));
    }
    run(entry, true);
  }

  void insertReceipt() {
    run(ledger.open(), true);
  }

  void runAny() {
    Ledger.Entry entry = ledger.open();
    switch (Chance.between(0, 11)) {
      case 0, 1 -> {}
      case 2, 3 -> entry.changes.add(addToAccount(entry.number));
      case 4, 5 ->
          entry.changes.addAll(List.of(addToAccount(entry.number), addToAccount(-entry.number)));
      case 6, 7 -> entry.changes.add(insert(entry, Chance.between(1, 6)));
      case 8 -> entry.changes.add(insert(entry, Chance.between(20, MAX_BULK_ROWS)));
      case 9 -> changeItems(Change.Kind.ADD, entry);
      default -> changeItems(Change.Kind.DELETE, entry);
    }
    Collections.shuffle(entry.changes, Scheduler.random());
    run(entry, !Chance.oneIn(20));
  }

  private static Change addToAccount(long amount) {
    return new Change(Change.Kind.ADD, Schema.ACCOUNTS, Chance.between(0, ACCOUNTS - 1), 1, amount);
  }

  private static Change insert(Ledger.Entry entry, int rows) {
    return new Change(
        Change.Kind.INSERT, Chance.oneOf(Schema.ITEMS), entry.number * 1000L, rows, entry.number);
  }

  private void changeItems(Change.Kind kind, Ledger.Entry entry) {
    if (!ledger.acknowledgedInserts().isEmpty()) {
      Change inserted = Chance.oneOf(ledger.acknowledgedInserts());
      int skipped = Chance.between(0, inserted.count() / 2);
      int rows = Chance.between(1, inserted.count() - skipped);
      entry.changes.add(
          new Change(kind, inserted.table(), inserted.from() + skipped, rows, entry.number));
    }
  }

  private void run(Ledger.Entry entry, boolean commit) {
    Scheduler.note(entry + " begins: " + entry.changes);
    Ledger.Fate fate = Ledger.Fate.ROLLED_BACK;
    try (Transaction transaction = statements.begin(false)) {
      for (Change change : entry.changes) {
        statements.run(transaction, change);
        Workload.hesitate();
      }
      if (commit) {
        ledger.record(entry, Ledger.Fate.UNKNOWN);
        transaction.commit();
        fate = Ledger.Fate.ACKNOWLEDGED;
      }
    } catch (SqlException e) {
      end(
          entry,
          e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN
              ? Ledger.Fate.UNKNOWN
              : Ledger.Fate.ROLLED_BACK);
      throw e;
    }
    end(entry, fate);
  }

  private void end(Ledger.Entry entry, Ledger.Fate fate) {
    Scheduler.note(entry + " is " + fate);
    Scheduler.count("transactions " + fate);
    ledger.record(entry, fate);
  }
}
