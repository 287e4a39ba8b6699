package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.transaction.KeyMatches;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Repeats the changes to a reference table's master in its copies, of which every other partition
 * has one. The master is changed first, so its locks and keys decide between transactions.
 */
final class ReferenceCopies {
  private static final ExecutionOptions SCAN_OPTIONS =
      new ExecutionOptions(true, CompileMode.NEVER, Long.MAX_VALUE, false);

  private final PartitionCalls calls;
  private final Executor executor;

  ReferenceCopies(PartitionCalls calls, Executor executor) {
    this.calls = calls;
    this.executor = executor;
  }

  void append(TableSchema table, Batch rows) {
    Database database = calls.databaseOf(table);
    copiesIn(database).forEach(copy -> calls.appendToCopy(database, table, copy, rows));
  }

  /** {@code rows} has all of the table's columns. */
  void delete(TableSchema table, Batch rows) {
    Database database = calls.databaseOf(table);
    Optional<IndexSchema> key = identifyingKey(table);
    if (key.isPresent()) {
      calls.inAnyOrder(
          database,
          copiesIn(database),
          copy -> copy,
          copy -> calls.deleteIn(table, copy, findByKey(table, copy, key.get(), rows)));
    } else {
      // In order, since two transactions may want the same one of two equal rows.
      for (int copy : copiesIn(database)) {
        calls.deleteIn(table, copy, findEqualRows(database, table, copy, rows));
      }
    }
  }

  private static List<Integer> copiesIn(Database database) {
    return IntStream.range(1, database.partitionCount()).boxed().toList();
  }

  private static Optional<IndexSchema> identifyingKey(TableSchema table) {
    return table.indexes().stream()
        .filter(IndexSchema::isUnique)
        .filter(index ->
            index.columns().stream().noneMatch(column -> table.columns().get(column).nullable()))
        .findFirst();
  }

  private long[] findByKey(TableSchema table, int copy, IndexSchema key, Batch rows) {
    // By the addresses that the snapshot knows, or it would go on showing the rows after a flush.
    KeyMatches found =
        calls.keys.lockIn(table, copy, key, rows.select(key.columns()), calls.snapshot());
    if (found.rows().size() != rows.size()) {
      // A key that is being dropped is no longer unique.
      throw calls.isNewest(table)
          ? new IllegalStateException("the copies of " + table.name() + " differ")
          : Catalog.changed(table);
    }
    return Arrays.copyOf(found.addresses(), rows.size());
  }

  /** Scans the copy. Rows that are equal to the last byte stand for one another. */
  private long[] findEqualRows(Database database, TableSchema table, int copy, Batch rows) {
    Map<List<Value>, Integer> wanted = new HashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      wanted.merge(rows.row(row), 1, Integer::sum);
    }
    long[] wantedHashes = RowHashes.of(rows, table.types());
    Arrays.sort(wantedHashes);
    List<Integer> stored = table.allColumns();
    List<Integer> scanned = Stream.concat(stored.stream(), Stream.of(RowIds.COLUMN)).toList();
    Plan scan = new Plan.Scan(table, scanned, List.of());

    LongStream.Builder addresses = LongStream.builder();
    try (QueryContext context =
            executor.newContext(
                new Bindings(List.of(), List.of(), 0, "UTC"), SCAN_OPTIONS, new Warnings());
        ResultStream result = calls.scanForWrites(database, copy, scan, context)) {
      for (Batch batch = result.next(); batch != null; batch = result.next()) {
        Batch values = batch.select(stored);
        long[] hashes = RowHashes.of(values, table.types());
        for (int row = 0; row < hashes.length; row++) {
          if (Arrays.binarySearch(wantedHashes, hashes[row]) >= 0
              && take(wanted, values.row(row))) {
            addresses.add(RowIds.address(batch.column(stored.size()), row));
          }
        }
      }
    }
    if (!wanted.isEmpty()) {
      // Another transaction has taken this copy's row for an equal one of its own.
      throw new SqlException(ErrorCode.WRITE_CONFLICT, "A row changed after it was read");
    }
    return addresses.build().toArray();
  }

  private static boolean take(Map<List<Value>, Integer> wanted, List<Value> row) {
    boolean found = wanted.containsKey(row);
    wanted.computeIfPresent(row, (_, count) -> count == 1 ? null : count - 1);
    return found;
  }
}
