package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.leaf.PartitionSegment;
import io.teraleaf.cluster.leaf.PartitionStats;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the leaves say of the size of tables. A reference table is listed once for each copy. */
public final class TableSizes {
  private static final int MAX_CACHED_COUNTS = 16_384;

  /** A count is fetched again once as many rows as one in this many have been written. */
  private static final int STALE_AFTER_ONE_IN = 8;

  private record Count(long rows, long writtenBefore) {}

  private final Directory directory;
  private final Coordinator coordinator;
  private final Map<Long, Count> counts = new ConcurrentHashMap<>();

  TableSizes(Directory directory, Coordinator coordinator) {
    this.directory = directory;
    this.coordinator = coordinator;
  }

  /** In the order of the partitions. */
  public List<PartitionStats> stats(TableSchema table) {
    return collect(table, leaf -> leaf.stats(table))
        .sorted(Comparator.comparingInt(PartitionStats::partition))
        .toList();
  }

  /** In the order of the partitions. */
  public List<PartitionSegment> segments(TableSchema table) {
    return collect(table, leaf -> leaf.segments(table))
        .sorted(Comparator.comparingInt(PartitionSegment::partition))
        .toList();
  }

  private <T> Stream<T> collect(TableSchema table, Function<Leaf, List<T>> call) {
    Queue<T> all = new ConcurrentLinkedQueue<>();
    Parallel.forEach(
        directory.routeTo(table).leaves(), member -> all.addAll(call.apply(member.leaf())));
    return all.stream();
  }

  /**
   * The committed rows of a table, to within about an eighth, for planning. It seldom asks the
   * leaves, and gives its last answer or 0 if they cannot tell.
   */
  public long approximateRows(TableSchema table) {
    long written = coordinator.rowsWritten(table);
    Count known = counts.get(table.id());
    if (known != null && written - known.writtenBefore() <= known.rows() / STALE_AFTER_ONE_IN) {
      return known.rows();
    }
    try {
      long rows =
          stats(table).stream()
              .filter(each -> each.partition() == 0 || !table.options().reference())
              .mapToLong(each -> each.stats().rows())
              .sum();
      if (counts.size() >= MAX_CACHED_COUNTS) {
        counts.clear();
      }
      counts.put(table.id(), new Count(rows, written));
      return rows;
    } catch (SqlException e) {
      // The statement that is being planned meets the same failure when it runs.
      return known == null ? 0 : known.rows();
    }
  }
}
