package io.teraleaf.execution.exchange;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.Delivery;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deals the rows of one {@link Plan.Exchange} to the leaves. Whichever leaf runs out pulls the next
 * batch, on its own thread, and queues the others' shares.
 *
 * <p>It first waits for a leaf that is far behind, but only while that leaf keeps reading. One that
 * has stopped may be waiting for its own rows to be read, which may wait for this leaf. Its queue
 * then grows, on disk if need be.
 */
public final class Feed implements Delivery {
  private static final long FULL_QUEUE_BYTES = 8 << 20;
  private static final long PATIENCE_MILLIS = 100;

  private final ResultStream source;
  private final List<SqlType> keyTypes;
  private final Projection keys;
  private final SpillSpace space;
  private final OperatorStats stats = new OperatorStats();
  private final Plan.Exchange plan;
  private final QueryContext context;
  private final Routing routing;
  private final List<Reader> readers;

  /** Guards the source and the two fields below. Taken before the monitor, which guards queues. */
  private final ReentrantLock pulling = new ReentrantLock();

  private boolean ended;
  private volatile @Nullable RuntimeException failure;

  /** Closing it cancels {@code context}, which is to be the source's alone. */
  public Feed(Plan.Exchange plan, ResultStream source, Routing routing, QueryContext context) {
    this.plan = plan;
    this.routing = routing;
    this.source = source;
    this.context = context;
    keyTypes = plan.keys().stream().map(Expression::type).toList();
    keys = new Projection(plan.keys(), context, context.newRecorder(), stats);
    space = context.spaceFor("rows on their way between leaves", stats);
    readers = Stream.generate(Reader::new).limit(routing.receivers()).toList();
  }

  @Override
  public BatchStream reader(int receiver) {
    return readers.get(receiver);
  }

  /** Why the source gave no more rows, if it failed before this was closed. */
  public @Nullable RuntimeException failure() {
    return context.isCancelled() ? null : failure;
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
        readers.forEach(reader -> reader.add(batch));
      } else {
        scatter(batch);
      }
    } catch (RuntimeException e) {
      // A leaf that missed a batch must not take the rest for all.
      failure = e;
      throw e;
    }
  }

  /** Empty shares are sent too, since a receiver reads from its senders in turn. */
  private void scatter(Batch batch) {
    List<Batch> shares = routing.deal(batch, RowHashes.of(keys.evaluate(batch), keyTypes));
    for (int receiver = 0; receiver < shares.size(); receiver++) {
      readers.get(receiver).add(shares.get(receiver));
    }
  }

  private synchronized void awaitSlowerReaders() {
    for (Reader reader : readers) {
      long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
      while (reader.queue.bytes() > FULL_QUEUE_BYTES && !reader.stalled) {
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

  @Override
  public OperatorProfile profile() {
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
    context.cancel();
    readers.forEach(Reader::close);
    pulling.lock();
    try {
      failure = SqlException.interrupted();
      source.close();
      space.close();
    } finally {
      pulling.unlock();
    }
  }

  private final class Reader implements BatchStream {

    private final Backlog queue = new Backlog(space);
    private boolean stalled;
    private volatile boolean closed;

    @Override
    public @Nullable Batch next() {
      Batch batch = poll();
      while (batch == null) {
        awaitSlowerReaders();
        pulling.lock();
        try {
          batch = poll();
          if (batch == null) {
            // Closing drops rows, so it must not look like their end.
            if (closed) {
              throw SqlException.interrupted();
            }
            if (ended) {
              return null;
            }
            RuntimeException known = failure;
            if (known != null) {
              throw known;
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

    void add(Batch batch) {
      synchronized (Feed.this) {
        if (!closed) {
          queue.add(batch);
        }
      }
    }

    private @Nullable Batch poll() {
      synchronized (Feed.this) {
        Batch batch = queue.poll();
        if (batch != null) {
          stalled = false;
          Feed.this.notifyAll();
        }
        return batch;
      }
    }

    @Override
    public void close() {
      synchronized (Feed.this) {
        closed = true;
        queue.clear();
        Feed.this.notifyAll();
      }
    }
  }
}
