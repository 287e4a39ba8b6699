package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.StoredTables;
import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.exchange.LocalSupply;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.cluster.replication.Copies;
import io.teraleaf.cluster.threads.Parallel;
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
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The leaf in this process. Every call runs on the caller's thread. */
public final class LocalLeaf implements Leaf {
  /** A decision that a home has made, and the partitions that were prepared for it. */
  public record Decided(PartitionId home, long transaction, List<Integer> prepared) {}

  private final UUID id;
  private final Copies copies;
  private final ServedPartitions served;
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
    served = new ServedPartitions(copies);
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
    served.ifServed(primary, partition -> partition.abortIfActive(transaction));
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
    LeafTables tables = new LeafTables(served, target);
    return new Fragment(
        first,
        served.watching(first, () -> executor.runFragment(fragment, inputs, context, tables)));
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
  public LeafStorage storage() {
    return new LocalStorage(id, copies, served);
  }

  @Override
  public void append(WriteTarget target, Batch rows) {
    served.watching(
        target.primary(),
        () ->
            enter(target)
                .append(target.step(), stored(target), target.table().stored().toStored(rows)));
    served.requireNotDropped(target.table());
  }

  @Override
  public boolean[] lock(WriteTarget target, long[] addresses, LockPolicy policy) {
    return served.watching(
        target.primary(),
        () -> enter(target).lock(target.step(), stored(target), addresses, policy));
  }

  @Override
  public void delete(WriteTarget target, long[] addresses) {
    served.watching(
        target.primary(), () -> enter(target).delete(target.step(), stored(target), addresses));
  }

  @Override
  public KeyMatches lockKeys(WriteTarget target, IndexSchema index, Batch keys) {
    IndexSchema key = StoredTables.of(target.table(), index);
    KeyMatches found =
        served.watching(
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
    return served.watching(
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
    served.requireNotDropped(target.table());
    Partition partition = served.partition(target.primary());
    if (target.begins()) {
      partition.begin(target.step().transactionId());
    }
    return partition;
  }

  @Override
  public void undoFrom(Primary primary, long transaction, int step) {
    served.partition(primary).undoFrom(transaction, step);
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
    served.inEach(primaries, partition -> partition.writeOut(transaction));
  }

  @Override
  public long prepare(List<Primary> primaries, long transaction, int home) {
    AtomicLong highest = new AtomicLong();
    served.inEach(
        primaries,
        partition -> highest.accumulateAndGet(partition.prepare(transaction, home), Math::max));
    return highest.get();
  }

  @Override
  public long commit(Primary home, long transaction, long floor, List<Integer> prepared) {
    clock.observe(floor);
    try {
      if (prepared.isEmpty()) {
        return served.partition(home).commit(transaction);
      }
      long timestamp = served.partition(home).commitAsHome(transaction, floor);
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
            primaries, each -> served.partition(each).commitPrepared(transaction, timestamp)));
  }

  @Override
  public void abort(List<Primary> primaries, long transaction) {
    throwFirst(
        Parallel.attemptInTurn(
            primaries, each -> served.ifServed(each, partition -> partition.abort(transaction))));
  }

  @Override
  public Outcome outcome(Primary home, long transaction, long floor) {
    return served.partition(home).outcome(transaction, floor);
  }

  @Override
  public List<Doubts> syncOutcomes(List<Primary> primaries) {
    Queue<Doubts> synced = new ConcurrentLinkedQueue<>();
    Parallel.attemptEach(
        primaries,
        each -> {
          Partition partition = served.partition(each);
          List<Long> open = partition.inDoubt().stream().map(InDoubt::transactionId).toList();
          partition.sync();
          synced.add(new Doubts(each.partition(), open));
        });
    return List.copyOf(synced);
  }

  private static void throwFirst(List<RuntimeException> failures) {
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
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
        throw served.noted(first.partition(), e);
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
