package io.teraleaf.cluster.backup;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.backup.format.Manifest;
import io.teraleaf.cluster.backup.format.Part;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Recovery;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.storage.segment.Segment;
import java.util.List;
import java.util.Map;

/**
 * Fills a hidden database from a backup and then reveals it. Rows go through ordinary transactions,
 * which place them anew and fill the key tables and every copy.
 */
final class Restore {

  private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);
  private static final int MAX_ATTEMPTS = 8;

  /** A transaction's rows for each partition: enough for whole segments. */
  private static final long COLUMNSTORE_ROWS = 2L * Segment.MAX_ROWS;

  /** Few, since a partition serves nothing else while it commits them. */
  private static final long ROWSTORE_ROWS = 64 << 10;

  private final Aggregator aggregator;

  private final QueryContext context;
  private final PartReader reader;
  private final Database hidden;

  /** Takes over the claim on the empty database. */
  Restore(Aggregator aggregator, Repository repository, Database hidden, QueryContext context) {
    this.aggregator = aggregator;

    this.context = context;
    this.reader = new PartReader(repository, context);
    this.hidden = hidden;
  }

  void run(Manifest manifest, HiddenDatabases claims) {
    try {
      Map<String, TableSchema> defined =
          claims.define(
              hidden,
              manifest.tables().stream().map(Manifest.Table::schema).toList(),
              manifest.objects());
      for (Manifest.Table table : manifest.tables()) {
        fill(requireNonNull(defined.get(table.schema().name())), table);
      }
      context.checkCancelled();
      claims.reveal(hidden);
    } catch (RuntimeException | Error e) {
      if (claims.isGone(hidden)) {
        throw HiddenDatabases.voided(hidden);
      }
      claims.discard(hidden);
      throw e;
    }
  }

  private void fill(TableSchema table, Manifest.Table source) {
    List<Part> parts = source.parts();
    StoredColumns layout = StoredColumns.of(source.schema());
    long enough =
        (table.options().rowstore() ? ROWSTORE_ROWS : COLUMNSTORE_ROWS)
            * (table.options().reference() ? 1 : hidden.partitionCount());
    for (int from = 0, to = 0; from < parts.size(); from = to) {
      for (long rows = 0; rows < enough && to < parts.size(); to++) {
        rows += parts.get(to).rows();
      }
      insertThroughFailovers(table, layout, parts.subList(from, to));
    }
  }

  private void insertThroughFailovers(TableSchema table, StoredColumns layout, List<Part> parts) {
    for (int attempt = 1; ; attempt++) {
      Transaction transaction = aggregator.begin(Isolation.READ_COMMITTED, false);
      try (transaction) {
        insert(table, layout, parts, transaction.startStatement());
        transaction.commit();
        return;
      } catch (SqlException e) {
        // A try may be long, so each failure gets a wait of its own.
        if (attempt == MAX_ATTEMPTS
            || !new Recovery(context::isCancelled).allowsRetry(transaction, e)) {
          throw e;
        }
      }
    }
  }

  private void insert(
      TableSchema table, StoredColumns layout, List<Part> parts, StatementScope statement) {
    context.onCancel(statement::cancel);
    Crew.forEach(
        parts,
        THREADS,
        context,
        (part, check) ->
            reader.read(
                part,
                layout,
                rows -> {
                  check.run();
                  statement.insert(table, rows);
                }));
    statement.complete();
  }
}
