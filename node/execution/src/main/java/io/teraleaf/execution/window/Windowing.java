package io.teraleaf.execution.window;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.aggregate.Results;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.ExternalSorter;
import io.teraleaf.execution.spill.PartitionedRows;
import io.teraleaf.execution.spill.Partitioner;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a window: rows go to sinks, and then come out with the calls' columns. Many rows are
 * first spread over buckets by their partition. Each bucket is then sorted and computed by itself,
 * on any thread and within the CPU's cache.
 */
public final class Windowing implements AutoCloseable {
  private static final long MAX_UNSPREAD_BYTES = 1 << 20;

  private final Plan.Window plan;
  private final QueryContext context;
  private final OperatorStats stats;
  private final SpillSpace space;
  private final RowOrder order;

  /** The input's columns with the partition's first, where a {@link Partitioner} wants them. */
  private final List<Integer> keysFirst;

  private final List<Sink> sinks = new ArrayList<>();
  private final AtomicLong unspreadBytesLeft;
  private final int bucketCount;
  private final List<LeadingRows> sieves = new ArrayList<>();
  private @Nullable PartitionedRows buckets;
  private int rankLimit = RankLimit.NONE;

  public Windowing(Plan.Window plan, QueryContext context, OperatorStats stats) {
    this.plan = plan;
    this.context = context;
    this.stats = stats;
    space = context.spaceFor("a window", stats);
    List<SqlType> types = plan.input().types();
    order =
        new RowOrder(
            types,
            Stream.concat(
                    plan.partition().stream().map(SortColumn::ascending), plan.order().stream())
                .toList());
    keysFirst =
        Stream.concat(
                plan.partition().stream(),
                IntStream.range(0, types.size())
                    .boxed()
                    .filter(column -> !plan.partition().contains(column)))
            .toList();
    unspreadBytesLeft =
        new AtomicLong(Math.min(MAX_UNSPREAD_BYTES, space.memory().effectiveLimitBytes() / 32));
    bucketCount = Partitioner.partitionsFor(space.memory(), context.workers().threads());
  }

  /** Lets it leave out rows that fail a condition on its result. Called before any row is given. */
  public void mayDropUnless(Expression condition) {
    rankLimit = RankLimit.of(plan, condition, context);
  }

  /** The result for rows that are all read on the caller's thread. Ties keep their order. */
  public BatchStream over(BatchStream rows) {
    if (order.keys().isEmpty()) {
      return overSorted(rows);
    }
    ExternalSorter sorter = new ExternalSorter(order, space.child());
    rows.forEach(sieved(sorter::add));
    sieves.forEach(LeadingRows::finish);
    return overSorted(sorter.sorted());
  }

  private BatchStream overBucket(BatchStream rows) {
    ExternalSorter sorter = new ExternalSorter(order, space.child());
    rows.forEach(sorter::add);
    return overSorted(sorter.sorted());
  }

  private BatchStream overSorted(BatchStream rows) {
    return new WindowStream(new WindowRun(plan, context, stats, space.child()), rows);
  }

  private Consumer<Batch> sieved(Consumer<Batch> sink) {
    if (rankLimit == RankLimit.NONE) {
      return sink;
    }
    stats.label("kernels", "leading-rows");
    sieves.add(new LeadingRows(plan, rankLimit, space.child().memory(), sink));
    return sieves.getLast()::add;
  }

  /** A sink of the input's rows for one thread, if the window has a partition. */
  public Consumer<Batch> newSink() {
    sinks.add(new Sink());
    return sieved(sinks.getLast()::add);
  }

  /** Called once, when no sink is in use. The results are valid until this is closed. */
  public Results finish() {
    sieves.forEach(LeadingRows::finish);
    if (unspreadBytesLeft.get() >= 0) {
      List<Batch> all = sinks.stream().flatMap(sink -> sink.waiting.stream()).toList();
      return results(1, _ -> overBucket(BatchStream.of(all)));
    }
    stats.label("kernels", "partitioned");
    sinks.forEach(sink -> sink.spread().flush());
    PartitionedRows rows = buckets();
    if (rows.hasSpilled()) {
      // Memory is short, so the sorts get all of it.
      rows.spill();
    }
    int[] filled = IntStream.range(0, bucketCount).filter(each -> rows.rows(each) > 0).toArray();
    return results(filled.length, piece -> overBucket(take(rows, filled[piece])));
  }

  private BatchStream take(PartitionedRows rows, int bucket) {
    List<Integer> restored =
        IntStream.range(0, order.types().size()).mapToObj(keysFirst::indexOf).toList();
    BatchStream stored = rows.read(bucket);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        Batch batch = stored.next();
        return batch == null ? null : batch.select(restored);
      }

      @Override
      public void close() {
        rows.drop(bucket);
      }
    };
  }

  private static Results results(int pieces, IntFunction<BatchStream> open) {
    return new Results() {
      @Override
      public int pieces() {
        return pieces;
      }

      @Override
      public BatchStream open(int piece) {
        return open.apply(piece);
      }

      @Override
      public boolean isCostly() {
        return pieces > 1;
      }
    };
  }

  private synchronized PartitionedRows buckets() {
    if (buckets == null) {
      buckets = new PartitionedRows(space.child(), bucketCount);
    }
    return buckets;
  }

  @Override
  public void close() {
    space.close();
  }

  private final class Sink {
    private final List<Batch> waiting = new ArrayList<>();
    private @Nullable Partitioner partitioner;

    void add(Batch rows) {
      waiting.add(rows);
      if (partitioner != null || unspreadBytesLeft.addAndGet(-rows.sizeBytes()) < 0) {
        var _ = spread();
      }
    }

    Partitioner spread() {
      if (partitioner == null) {
        List<SqlType> keyTypes = Lists.pick(order.types(), plan.partition());
        partitioner = new Partitioner(buckets(), keyTypes, 0, context.workers().threads());
      }
      for (Batch rows : waiting) {
        partitioner.add(rows.select(keysFirst));
      }
      waiting.clear();
      return partitioner;
    }
  }
}
