package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.PartitionSegment;
import io.teraleaf.cluster.leaf.PartitionStats;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.RowSampler;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What the leaves say of the size of tables. A reference table is listed once for each copy. */
public final class TableSizes {
  private static final int MAX_CACHED_COUNTS = 16_384;

  /** A count is fetched again once as many rows as one in this many have been written. */
  private static final int STALE_AFTER_ONE_IN = 8;

  /** Or after this long, if there are other aggregators, whose writes are not counted here. */
  private static final long STALE_AFTER_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** {@code guessed} if the leaves could not tell. */
  private record Count(long rows, long writtenBefore, long fetchedNanos, boolean guessed) {}

  private final Directory directory;
  private final Coordinator coordinator;
  private final Map<Long, Count> counts = new ConcurrentHashMap<>();

  TableSizes(Directory directory, Coordinator coordinator) {
    this.directory = directory;
    this.coordinator = coordinator;
  }

  /** In the order of the partitions. */
  public List<PartitionStats> stats(TableSchema table) {
    return stats(table, true);
  }

  private List<PartitionStats> stats(TableSchema table, boolean patient) {
    return collect(table, patient, (leaf, primaries) -> leaf.storage().stats(primaries, table))
        .sorted(Comparator.comparingInt(PartitionStats::partition))
        .toList();
  }

  /** In the order of the partitions. */
  public List<PartitionSegment> segments(TableSchema table) {
    return collect(table, true, (leaf, primaries) -> leaf.storage().segments(primaries, table))
        .sorted(Comparator.comparingInt(PartitionSegment::partition))
        .toList();
  }

  /** Does not wait for a partition that has no primary. */
  List<Batch> sample(TableSchema table, List<Integer> columns, double rate, long maxBytes) {
    boolean copied = table.options().reference();
    int partitions = copied ? 1 : directory.catalog().databaseOf(table).partitionCount();
    var request = new RowSampler.Request(columns, rate, maxBytes / partitions);
    return collect(
            table,
            false,
            (leaf, primaries) ->
                leaf.storage()
                    .sample(
                        primaries.stream().filter(each -> each.index() < partitions).toList(),
                        table,
                        request))
        .toList();
  }

  void forgetRows(TableSchema table) {
    counts.remove(table.id());
  }

  private <T> Stream<T> collect(
      TableSchema table, boolean patient, BiFunction<Leaf, List<Primary>, List<T>> call) {
    Queue<T> all = new ConcurrentLinkedQueue<>();
    coordinator
        .routes()
        .onPrimaries(
            directory.catalog().databaseOf(table).id(),
            () -> !patient,
            (member, primaries) -> all.addAll(call.apply(member.leaf(), primaries)));
    return all.stream();
  }

  /**
   * The committed rows of a table, to within about an eighth, for planning. It seldom asks the
   * leaves, and gives its last answer or 0 if they cannot tell.
   */
  public long approximateRows(TableSchema table) {
    long written = coordinator.rowsWritten(table);
    Count known = counts.get(table.id());
    if (known != null && isFresh(known, written)) {
      return known.rows();
    }
    Count count;
    try {
      long rows =
          stats(table, false).stream()
              .filter(each -> each.partition() == 0 || !table.options().reference())
              .mapToLong(each -> each.stats().rows())
              .sum();
      count = new Count(rows, written, System.nanoTime(), false);
    } catch (SqlException _) {
      // The statement that is being planned waits for the partitions that it needs.
      count = new Count(known == null ? 0 : known.rows(), written, System.nanoTime(), true);
    }
    if (counts.size() >= MAX_CACHED_COUNTS) {
      counts.clear();
    }
    counts.put(table.id(), count);
    return count.rows();
  }

  private boolean isFresh(Count count, long written) {
    boolean recent = System.nanoTime() - count.fetchedNanos() < STALE_AFTER_NANOS;
    if (count.guessed()) {
      return recent;
    }
    return written - count.writtenBefore() <= count.rows() / STALE_AFTER_ONE_IN
        && (recent || directory.otherAggregators().isEmpty());
  }
}
