package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import java.util.BitSet;
import java.util.List;

/** A client that reads snapshots and has the ledger judge them. */
final class Reader {
  private final Ledger ledger;
  private final Statements statements;

  Reader(Ledger ledger, Statements statements) {
    this.ledger = ledger;
    this.statements = statements;
  }

  /** Reads the receipts and then these tables, in one statement. */
  void read(List<String> tables) {
    BitSet due = ledger.certain();
    Scheduler.note("a read of " + tables + " begins");
    try (Transaction transaction = statements.begin(true)) {
      BitSet seen = statements.run(transaction, statement -> read(statement, tables, due));
      Scheduler.note("the read has seen " + seen.cardinality() + " transactions");
      Scheduler.count("snapshots judged");
    }
  }

  private BitSet read(StatementScope statement, List<String> tables, BitSet due) {
    BitSet seen = ledger.checkReceipts(statements.read(statement, Schema.RECEIPTS), due);
    for (String table : tables) {
      Workload.hesitate();
      ledger.checkRows(table, statements.read(statement, table), seen);
    }
    return seen;
  }
}
