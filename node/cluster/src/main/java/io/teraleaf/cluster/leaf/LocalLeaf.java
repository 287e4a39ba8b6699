package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.StoredTables;
import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.exchange.LocalSupply;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.cluster.replication.Copies;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.storage.OptimizeMode;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableUsage;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The leaf in this process. Every call runs on the caller's thread. */
public final class LocalLeaf implements Leaf {
  /** A decision that a home has made, and the partitions that were prepared for it. */
  public record Decided(PartitionId home, long transaction, List<Integer> prepared) {}

  private final UUID id;
  private final Copies copies;
  private final HybridClock clock;
  private final Executor executor;
  private final Exchanges exchanges;
  private final LongAdder fragments = new LongAdder();
  private final Queue<Decided> decided = new ConcurrentLinkedQueue<>();

  public LocalLeaf(
      UUID id, Copies copies, HybridClock clock, Executor executor, Exchanges exchanges) {
    this.exchanges = exchanges;
    this.id = id;
    this.copies = copies;
    this.clock = clock;
    this.executor = executor;
  }

  public UUID id() {
    return id;
  }

  public Copies copies() {
    return copies;
  }

  /** At least the timestamp of all that has been committed here. */
  public long latestTimestamp() {
    return clock.latest();
  }

  /** Those whose results are not closed. They would fail if the leaf stopped now. */
  public int runningFragments() {
    return fragments.intValue();
  }

  /** For when its aggregator is lost. A transaction that has begun to prepare or commit stays. */
  public void abortIfActive(Primary primary, long transaction) {
    ifServed(primary, partition -> partition.abortIfActive(transaction));
  }

  /** Hands over the decisions that were made since the last call. For one caller. */
  public void takeDecided(Consumer<Decided> taker) {
    for (Decided next = decided.poll(); next != null; next = decided.poll()) {
      taker.accept(next);
    }
  }

  @Override
  public boolean isReachable() {
    return true;
  }

  @Override
  public boolean isInProcess() {
    return true;
  }

  @Override
  public ResultStream run(
      Plan fragment, List<BatchStream> inputs, ReadTarget target, QueryContext context) {
    clock.observe(target.view().timestamp());
    if (!inputs.isEmpty()) {
      context.onCancel(() -> inputs.forEach(BatchStream::close));
    }
    Primary first = target.primaries().getFirst();
    LeafTables tables = new LeafTables(this, target);
    return new Fragment(
        first, watching(first, () -> executor.runFragment(fragment, inputs, context, tables)));
  }

  @Override
  public Supply supply(
      Plan.Exchange exchange,
      List<BatchStream> inputs,
      ReadTarget target,
      Routing routing,
      QueryContext context) {
    return new LocalSupply(
        exchanges, exchange, part -> run(exchange.input(), inputs, target, part), routing, context);
  }

  @Override
  public void optimize(
      List<Primary> primaries,
      TableSchema table,
      Statement.OptimizeMode mode,
      int cpuPercent,
      BooleanSupplier cancelled) {
    OptimizeMode depth =
        switch (mode) {
          case FLUSH -> OptimizeMode.FLUSH;
          case MERGE -> OptimizeMode.MERGE;
          case FULL -> OptimizeMode.FULL;
        };
    requireNotDropped(table);
    double share = coreShare(cpuPercent, primaries.size());
    inEach(primaries, partition -> partition.optimize(table.id(), depth, share, cancelled));
  }

  @Override
  public void buildIndex(
      TableSchema table,
      IndexSchema index,
      boolean anew,
      int cpuPercent,
      BooleanSupplier cancelled) {
    List<PartitionId> held = copiesOf(table);
    double share = coreShare(cpuPercent, held.size());
    TableSchema stored = StoredTables.of(table);
    IndexSchema key = StoredTables.of(table, index);
    try {
      Parallel.forEach(
          held, each -> copies.copy(each).buildIndex(stored, key, anew, share, cancelled));
    } catch (SqlException e) {
      throw noted(held.getFirst(), e);
    }
  }

  /** Of one core, for each of the partitions that work side by side. */
  private static double coreShare(int cpuPercent, int partitions) {
    double cores = Runtime.getRuntime().availableProcessors() * cpuPercent / 100.0;
    return cpuPercent == 100 ? 1 : Math.min(1, cores / partitions);
  }

  @Override
  public IndexCoverage coverage(TableSchema table, long indexId) {
    return copiesOf(table).stream()
        .map(each -> copies.copy(each).coverageOf(table.id(), indexId))
        .reduce(IndexCoverage.EMPTY, IndexCoverage::plus);
  }

  /** A copy that is being rebuilt may not be open for long, and indexes its rows as they come. */
  private List<PartitionId> copiesOf(TableSchema table) {
    return copies
        .catalog()
        .map(known -> known.databaseOf(table).partitionsInSyncOn(id))
        .orElse(List.of());
  }

  @Override
  public void verifyUnique(
      List<Primary> primaries, TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    requireNotDropped(table);
    inEach(
        primaries,
        partition ->
            partition.verifyUnique(
                StoredTables.of(table), StoredTables.of(table, index), cancelled));
  }

  @Override
  public List<PartitionStats> stats(List<Primary> primaries, TableSchema table) {
    requireNotDropped(table);
    return primaries.stream()
        .map(each -> new PartitionStats(each.index(), partition(each).tableStats(table.id())))
        .toList();
  }

  @Override
  public List<PartitionSegment> segments(List<Primary> primaries, TableSchema table) {
    requireNotDropped(table);
    return primaries.stream()
        .flatMap(each ->
            segmentsOf(partition(each), table)
                .map(segment -> new PartitionSegment(each.index(), segment)))
        .toList();
  }

  @Override
  public List<TableUsage> usage(List<Primary> primaries, List<Long> tableIds) {
    List<Partition> partitions = primaries.stream().map(this::partition).toList();
    return tableIds.stream()
        .map(table ->
            partitions.stream()
                .map(partition -> partition.tableUsage(table))
                .reduce(TableUsage.EMPTY, TableUsage::plus))
        .toList();
  }

  @Override
  public List<ColumnUsage> columnUsage(List<Primary> primaries, TableSchema table) {
    requireNotDropped(table);
    return ColumnUsage.sums(
        primaries.stream()
            .flatMap(each -> segmentsOf(partition(each), table))
            .flatMap(ColumnUsage::of));
  }

  private static Stream<SegmentDescription> segmentsOf(Partition partition, TableSchema table) {
    if (!table.stored().isAsDeclared()) {
      partition.redefine(StoredTables.of(table));
    }
    return partition.segmentsOf(table.id()).stream().map(segment -> segment.as(table));
  }

  @Override
  public List<Batch> sample(
      List<Primary> primaries, TableSchema table, RowSampler.Request request) {
    requireNotDropped(table);
    return primaries.stream()
        .map(each -> watching(each, () -> partition(each).sample(table, request, each.index())))
        .toList();
  }

  @Override
  public void append(WriteTarget target, Batch rows) {
    watching(
        target.primary(),
        () ->
            enter(target)
                .append(target.step(), stored(target), target.table().stored().toStored(rows)));
    requireNotDropped(target.table());
  }

  @Override
  public boolean[] lock(WriteTarget target, long[] addresses, LockPolicy policy) {
    return watching(
        target.primary(),
        () -> enter(target).lock(target.step(), stored(target), addresses, policy));
  }

  @Override
  public void delete(WriteTarget target, long[] addresses) {
    watching(
        target.primary(), () -> enter(target).delete(target.step(), stored(target), addresses));
  }

  @Override
  public KeyMatches lockKeys(WriteTarget target, IndexSchema index, Batch keys) {
    IndexSchema key = StoredTables.of(target.table(), index);
    KeyMatches found =
        watching(
            target.primary(),
            () -> enter(target).lockKeys(target.step(), stored(target), key, keys));
    StoredColumns layout = target.table().stored();
    return layout.isInOrder() ? found : found.withRows(layout.toDeclared(found.rows()));
  }

  private static TableSchema stored(WriteTarget target) {
    return StoredTables.of(target.table());
  }

  @Override
  public boolean[] findKeys(WriteTarget target, IndexSchema index, Batch keys) {
    return watching(
        target.primary(),
        () ->
            enter(target)
                .findKeys(
                    target.step(), stored(target), StoredTables.of(target.table(), index), keys));
  }

  @Override
  public RowWriter openWriter(WriteTarget target) {
    return new RowWriter() {
      @Override
      public void append(Batch rows) {
        LocalLeaf.this.append(target, rows);
      }

      @Override
      public void finish() {}
    };
  }

  private Partition enter(WriteTarget target) {
    requireNotDropped(target.table());
    Partition partition = partition(target.primary());
    if (target.begins()) {
      partition.begin(target.step().transactionId());
    }
    return partition;
  }

  @Override
  public void undoFrom(Primary primary, long transaction, int step) {
    partition(primary).undoFrom(transaction, step);
  }

  @Override
  public List<LockWait> waits() {
    return copies.primaries().stream().flatMap(partition -> partition.waits().stream()).toList();
  }

  @Override
  public void interrupt(long transaction, SqlException reason) {
    copies.primaries().forEach(partition -> partition.interrupt(transaction, reason));
  }

  @Override
  public void writeOut(List<Primary> primaries, long transaction) {
    inEach(primaries, partition -> partition.writeOut(transaction));
  }

  @Override
  public long prepare(List<Primary> primaries, long transaction, int home) {
    AtomicLong highest = new AtomicLong();
    inEach(
        primaries,
        partition -> highest.accumulateAndGet(partition.prepare(transaction, home), Math::max));
    return highest.get();
  }

  @Override
  public long commit(Primary home, long transaction, long floor, List<Integer> prepared) {
    clock.observe(floor);
    try {
      if (prepared.isEmpty()) {
        return partition(home).commit(transaction);
      }
      long timestamp = partition(home).commitAsHome(transaction, floor);
      decided.add(new Decided(home.partition(), transaction, prepared));
      return timestamp;
    } catch (SqlException e) {
      throw switch (e.code()) {
        case COMMIT_OUTCOME_UNKNOWN, NOT_PRIMARY -> e;
        default -> Leaf.rolledBack(e);
      };
    }
  }

  @Override
  public void commitPrepared(List<Primary> primaries, long transaction, long timestamp) {
    clock.observe(timestamp);
    throwFirst(
        Parallel.attemptInTurn(
            primaries, each -> partition(each).commitPrepared(transaction, timestamp)));
  }

  @Override
  public void abort(List<Primary> primaries, long transaction) {
    throwFirst(
        Parallel.attemptInTurn(
            primaries, each -> ifServed(each, partition -> partition.abort(transaction))));
  }

  @Override
  public Outcome outcome(Primary home, long transaction, long floor) {
    return partition(home).outcome(transaction, floor);
  }

  @Override
  public List<Doubts> syncOutcomes(List<Primary> primaries) {
    Queue<Doubts> synced = new ConcurrentLinkedQueue<>();
    Parallel.attemptEach(
        primaries,
        each -> {
          Partition partition = partition(each);
          List<Long> open = partition.inDoubt().stream().map(InDoubt::transactionId).toList();
          partition.sync();
          synced.add(new Doubts(each.partition(), open));
        });
    return List.copyOf(synced);
  }

  Partition partition(Primary primary) {
    return copies.primary(primary.partition(), primary.epoch());
  }

  /** Fails if the table has been dropped or truncated. One that is too new to be known has not. */
  void requireNotDropped(TableSchema table) {
    Catalog known = copies.catalog().orElse(null);
    if (known != null && table.id() < known.nextId()) {
      known.databaseOf(table);
    }
  }

  private void inEach(List<Primary> primaries, Consumer<Partition> work) {
    Parallel.forEach(primaries, each -> watching(each, () -> work.accept(partition(each))));
  }

  private void ifServed(Primary primary, Consumer<Partition> work) {
    Partition partition;
    try {
      partition = partition(primary);
    } catch (SqlException _) {
      return;
    }
    try {
      work.accept(partition);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.NOT_PRIMARY) {
        throw e;
      }
    }
  }

  private static void throwFirst(List<RuntimeException> failures) {
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  private void watching(Primary primary, Runnable work) {
    try {
      work.run();
    } catch (SqlException e) {
      throw noted(primary.partition(), e);
    }
  }

  private <T> T watching(Primary primary, Supplier<T> work) {
    try {
      return work.get();
    } catch (SqlException e) {
      throw noted(primary.partition(), e);
    }
  }

  /** Has a damaged copy found and rebuilt. */
  private SqlException noted(PartitionId partition, SqlException failure) {
    if (failure.code() == ErrorCode.CORRUPT_FILE) {
      copies.suspect(partition.databaseId());
    }
    return failure;
  }

  private final class Fragment implements ResultStream {
    private final Primary first;
    private final ResultStream rows;
    private boolean closed;

    Fragment(Primary first, ResultStream rows) {
      this.first = first;
      this.rows = rows;
      fragments.increment();
    }

    @Override
    public @Nullable Batch next() {
      try {
        return rows.next();
      } catch (SqlException e) {
        throw noted(first.partition(), e);
      }
    }

    @Override
    public OperatorProfile profile() {
      return rows.profile();
    }

    @Override
    public void close() {
      try {
        rows.close();
      } finally {
        if (!closed) {
          closed = true;
          fragments.decrement();
        }
      }
    }
  }
}
