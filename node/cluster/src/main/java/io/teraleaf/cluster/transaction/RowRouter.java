package io.teraleaf.cluster.transaction;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/** Chooses the partitions for one transaction's rows of one table. Any thread may use it. */
final class RowRouter {
  interface Destination {
    void accept(int partition, Batch rows);
  }

  /** Rows without a shard key stay with one partition until it has this many. */
  private static final int ROWS_PER_TURN = 1024;

  private final List<Integer> shardKey;
  private final List<SqlType> keyTypes;
  private final int partitions;
  private final IntSupplier nextTurn;
  private int turn;
  private long rowsInTurn = ROWS_PER_TURN;

  RowRouter(TableSchema table, int partitions, IntSupplier nextTurn) {
    this.shardKey = table.shardKey();
    this.keyTypes = shardKey.stream().map(column -> table.columns().get(column).type()).toList();
    this.partitions = partitions;
    this.nextTurn = nextTurn;
  }

  void route(Batch rows, Destination destination) {
    if (partitions == 1) {
      destination.accept(0, rows);
    } else if (shardKey.isEmpty()) {
      destination.accept(partitionInTurn(rows.size()), rows);
    } else {
      scatter(rows, destination);
    }
  }

  private synchronized int partitionInTurn(int rows) {
    if (rowsInTurn >= ROWS_PER_TURN) {
      turn = nextTurn.getAsInt();
      rowsInTurn = 0;
    }
    rowsInTurn += rows;
    return turn;
  }

  private void scatter(Batch rows, Destination destination) {
    long[] hashes = RowHashes.of(rows.select(shardKey), keyTypes);
    int[] counts = new int[partitions];
    for (long hash : hashes) {
      counts[RowHashes.bucket(hash, partitions)]++;
    }
    int[][] selections = new int[partitions][];
    Arrays.setAll(selections, partition -> new int[counts[partition]]);
    Arrays.fill(counts, 0);
    for (int row = 0; row < hashes.length; row++) {
      int partition = RowHashes.bucket(hashes[row], partitions);
      selections[partition][counts[partition]++] = row;
    }
    // Concurrent callers start at different partitions, so that they rarely queue for one.
    int first = RowHashes.bucket(hashes[0], partitions);
    for (int step = 0; step < partitions; step++) {
      int partition = (first + step) % partitions;
      int count = counts[partition];
      if (count > 0) {
        destination.accept(
            partition, count == rows.size() ? rows : rows.gather(selections[partition], count));
      }
    }
  }
}
