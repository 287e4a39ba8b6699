package io.teraleaf.server.write;

import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.plan.Query;
import java.util.List;
import java.util.function.BiConsumer;

/** Streams the rows that an UPDATE or DELETE is to change. */
final class RowsToChange {
  private RowsToChange() {}

  /**
   * Hands on the rows of a query, apart from its last column, which has their ids; and counts them.
   */
  static long forEach(
      TableSchema table,
      Query query,
      boolean joined,
      WriteContext context,
      BiConsumer<Batch, ColumnVector> change) {
    long count = 0;
    try (BatchStream source =
        joined
            ? new FirstMatches(
                context.start(query), context.query().memoryFor("the ids of changed rows"))
            : context.start(query)) {
      for (Batch batch = source.next(); batch != null; batch = source.next()) {
        context.query().checkCancelled();
        List<ColumnVector> columns = batch.columns();
        try {
          change.accept(
              new Batch(columns.subList(0, columns.size() - 1), batch.size()), columns.getLast());
        } catch (SqlException e) {
          if (e.code() == ErrorCode.WRITE_CONFLICT && context.scope().canRetry()) {
            lockRest(table, source, context.scope());
          }
          throw e;
        }
        count += batch.size();
      }
    }
    return count;
  }

  /** On a busy table, a next try that had to win all its other rows again would never end. */
  private static void lockRest(TableSchema table, BatchStream source, StatementScope scope) {
    for (Batch batch = source.next(); batch != null; batch = source.next()) {
      try {
        scope.lock(table, batch.columns().getLast(), LockPolicy.WAIT);
      } catch (SqlException e) {
        if (e.code() != ErrorCode.WRITE_CONFLICT) {
          throw e;
        }
      }
    }
  }
}
