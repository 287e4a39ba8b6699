package io.teraleaf.execution.exchange;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Deals the rows of one {@link Plan.Exchange} to the leaves. Whichever leaf runs out pulls the next
 * batch, on its own thread, and queues the others' shares.
 *
 * <p>It first waits for a leaf that is far behind, but only while that leaf keeps reading. One that
 * has stopped may be waiting for its own rows to be read, which may wait for this leaf. Its queue
 * then grows, up to the query's memory limit.
 */
final class Feed implements AutoCloseable {
  private static final long FULL_QUEUE_BYTES = 8 << 20;
  private static final long PATIENCE_MILLIS = 100;

  /** A batch in one or more queues, charged until it has left them all. */
  private record Share(Batch batch, long bytes, AtomicInteger holders) {}

  private final ResultStream source;
  private final List<SqlType> keyTypes;
  private final Projection keys;
  private final MemoryBudget memory;
  private final OperatorStats stats = new OperatorStats();
  private final Plan.Exchange plan;
  private final QueryContext context;
  private final List<Reader> readers;

  /** Guards the source and the two fields below. Taken before the monitor, which guards queues. */
  private final ReentrantLock pulling = new ReentrantLock();

  private boolean ended;
  private @Nullable RuntimeException failure;

  /** {@code owners} tells, for each leaf, whether a hash leads to it. */
  Feed(Plan.Exchange plan, ResultStream source, List<LongPredicate> owners, QueryContext context) {
    this.plan = plan;
    this.source = source;
    this.context = context;
    keyTypes = plan.keys().stream().map(Expression::type).toList();
    keys = new Projection(plan.keys(), context, context.newRecorder(), stats);
    memory = context.memoryFor("rows on their way to a join");
    readers = owners.stream().map(Reader::new).toList();
  }

  /** The rows for the leaf at this place in the list of owners. */
  BatchStream reader(int leaf) {
    return readers.get(leaf);
  }

  private void pullOne() {
    try {
      Batch batch = source.next();
      if (batch == null) {
        ended = true;
        return;
      }
      stats.add(batch.size(), 0);
      if (keyTypes.isEmpty()) {
        queue(batch, readers);
      } else {
        scatter(batch);
      }
    } catch (RuntimeException e) {
      // A leaf that missed a batch must not take the rest for all.
      failure = e;
      throw e;
    }
  }

  private void scatter(Batch batch) {
    long[] hashes = RowHashes.of(keys.evaluate(batch), keyTypes);
    int[] rows = new int[batch.size()];
    for (Reader reader : readers) {
      int count = 0;
      for (int row = 0; row < hashes.length; row++) {
        rows[count] = row;
        count += reader.owns.test(hashes[row]) ? 1 : 0;
      }
      if (count > 0) {
        queue(count == batch.size() ? batch : batch.gather(rows, count), List.of(reader));
      }
    }
  }

  private synchronized void queue(Batch batch, List<Reader> receivers) {
    List<Reader> open = receivers.stream().filter(reader -> !reader.closed).toList();
    if (!open.isEmpty()) {
      // A batch without columns takes room too.
      Share share = new Share(batch, 64 + batch.sizeBytes(), new AtomicInteger(open.size()));
      memory.reserve(share.bytes);
      for (Reader reader : open) {
        reader.queue.add(share);
        reader.queuedBytes += share.bytes;
      }
    }
  }

  private synchronized void awaitSlowerReaders() {
    for (Reader reader : readers) {
      long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
      while (reader.queuedBytes > FULL_QUEUE_BYTES && !reader.stalled) {
        try {
          TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        } catch (InterruptedException _) {
          Thread.currentThread().interrupt();
          throw SqlException.interrupted();
        }
        reader.stalled = System.nanoTime() - deadline >= 0;
      }
    }
  }

  OperatorProfile profile() {
    pulling.lock();
    try {
      return stats.toProfile(
          PlanText.name(plan),
          PlanText.detail(plan, context.bindings().parameters()),
          List.of(source.profile()));
    } finally {
      pulling.unlock();
    }
  }

  /** Returns only when no thread reads the source any more. */
  @Override
  public void close() {
    readers.forEach(Reader::close);
    pulling.lock();
    try {
      failure = SqlException.interrupted();
      source.close();
      memory.close();
    } finally {
      pulling.unlock();
    }
  }

  private final class Reader implements BatchStream {
    private final LongPredicate owns;
    private final Deque<Share> queue = new ArrayDeque<>();
    private long queuedBytes;
    private boolean stalled;
    private volatile boolean closed;

    Reader(LongPredicate owns) {
      this.owns = owns;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = poll();
      while (batch == null && !closed) {
        awaitSlowerReaders();
        pulling.lock();
        try {
          batch = poll();
          if (batch == null) {
            if (ended) {
              return null;
            }
            if (failure != null) {
              throw failure;
            }
            pullOne();
            batch = poll();
          }
        } finally {
          pulling.unlock();
        }
      }
      return batch;
    }

    private @Nullable Batch poll() {
      synchronized (Feed.this) {
        Share share = queue.poll();
        if (share == null) {
          return null;
        }
        queuedBytes -= share.bytes;
        stalled = false;
        memory.release(share.holders.decrementAndGet() == 0 ? share.bytes : 0);
        Feed.this.notifyAll();
        return share.batch;
      }
    }

    @Override
    public void close() {
      synchronized (Feed.this) {
        closed = true;
        while (!queue.isEmpty()) {
          var _ = poll();
        }
      }
    }
  }
}
