package io.teraleaf.cluster.transaction;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;

/** Chooses the partitions for one transaction's rows of one table. Any thread may use it. */
final class RowRouter {
  interface Destination {
    void accept(int partition, Batch rows);
  }

  /** Rows without a shard key stay with one partition until it has this many. */
  private static final int ROWS_PER_TURN = 1024;

  private final TableSchema table;
  private final IntSupplier nextTurn;
  private int turn;
  private long rowsInTurn = ROWS_PER_TURN;

  RowRouter(TableSchema table, IntSupplier nextTurn) {
    this.table = table;
    this.nextTurn = nextTurn;
  }

  /** A reference table's rows go to its master. */
  void route(Batch rows, int partitions, Destination destination) {
    if (partitions == 1 || table.options().reference()) {
      destination.accept(0, rows);
    } else if (table.shardKey().isEmpty()) {
      destination.accept(Math.floorMod(turnFor(rows.size()), partitions), rows);
    } else {
      scatter(rows, partitions, destination);
    }
  }

  private synchronized int turnFor(int rows) {
    if (rowsInTurn >= ROWS_PER_TURN) {
      turn = nextTurn.getAsInt();
      rowsInTurn = 0;
    }
    rowsInTurn += rows;
    return turn;
  }

  private void scatter(Batch rows, int partitions, Destination destination) {
    List<Integer> key = table.shardKey();
    List<Shares.Share> shares = Shares.byKey(rows.select(key), table.typesOf(key), partitions);
    // The threads of a load start at different partitions, so that they rarely queue for one. Small
    // writes keep to one order, in which they cannot deadlock over the same keys.
    int first = rows.size() < ROWS_PER_TURN ? 0 : ThreadLocalRandom.current().nextInt(partitions);
    for (int step = 0; step < shares.size(); step++) {
      Shares.Share share = shares.get((first + step) % shares.size());
      destination.accept(share.partition(), share.of(rows));
    }
  }
}
