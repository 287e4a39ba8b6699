package io.teraleaf.storage.merge;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.columnstore.StoredRun;
import io.teraleaf.storage.segment.SegmentColumn;
import io.teraleaf.storage.table.SegmentFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds sorted runs that cover the same keys. Merging others would gain nothing, since their bounds
 * already keep seeks and filters out of all but a few.
 */
final class Overlaps {
  /** A run's bounds in the first column of the sort key; null is no bound. */
  private record Span(StoredRun run, @Nullable Value low, @Nullable Value high) {}

  private Overlaps() {}

  /**
   * The first non-empty choice from a largest set of runs whose bounds have a value in common. It
   * reads footers, so the caller must hold the segments and no lock.
   */
  static List<StoredRun> choose(
      TableSchema table, List<StoredRun> runs, UnaryOperator<List<StoredRun>> choice) {
    int column = table.sortKey().getFirst().column();
    Collation collation = table.columns().get(column).type().collation();
    Comparator<Value> order = (left, right) -> Value.compare(left, right, collation);
    List<Span> spans =
        runs.stream()
            .flatMap(run -> spanOf(table, column, run, order).stream())
            .sorted(Comparator.comparing(Span::low, Comparator.nullsFirst(order)))
            .toList();
    List<Span> open = new ArrayList<>();
    for (Span next : spans) {
      Predicate<Span> ended =
          span -> span.high != null && next.low != null && order.compare(span.high, next.low) < 0;
      if (open.stream().anyMatch(ended)) {
        List<StoredRun> chosen = choice.apply(open.stream().map(Span::run).toList());
        if (!chosen.isEmpty()) {
          return chosen;
        }
        open.removeIf(ended);
      }
      open.add(next);
    }
    return choice.apply(open.stream().map(Span::run).toList());
  }

  /** Nothing for a run that turns out to be damaged. */
  private static Optional<Span> spanOf(
      TableSchema table, int column, StoredRun run, Comparator<Value> order) {
    List<Value> bounds = new ArrayList<>();
    boolean hasNulls = false;
    for (SegmentFile file : List.of(run.run().files().getFirst(), run.run().files().getLast())) {
      try {
        SegmentColumn end = file.openFor(table).column(column);
        Collections.addAll(bounds, end.min(), end.max());
        hasNulls |= end.nullCount() > 0;
      } catch (SqlException e) {
        if (e.code() != ErrorCode.CORRUPT_FILE) {
          throw e;
        }
        file.markDamaged();
        return Optional.empty();
      }
    }
    return Optional.of(
        bounds.stream().anyMatch(Value::isNull)
            ? new Span(run, null, null)
            : new Span(
                run,
                hasNulls ? null : Collections.min(bounds, order),
                Collections.max(bounds, order)));
  }
}
