package io.teraleaf.cluster.exchange;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a fragment. It asks its sources at the first pull, and reads from each in turn. */
public final class FetchedRows implements BatchStream {
  private final List<Source> sources;
  private final Exchanges.Fetcher fetcher;
  private final Runnable checkSenders;
  private final Deque<BatchStream> unfinished = new ArrayDeque<>();
  private final List<BatchStream> opened = new ArrayList<>();
  private boolean started;
  private boolean closed;

  FetchedRows(List<Source> sources, Exchanges.Fetcher fetcher, Runnable checkSenders) {
    this.sources = sources;
    this.fetcher = fetcher;
    this.checkSenders = checkSenders;
  }

  /** Leaves the reading to another node, which is to be given these. */
  public synchronized List<Source> handOver() {
    closed = true;
    return sources;
  }

  /**
   * After a fragment has failed: stops the senders of its inputs, and throws their failure if they
   * had one. It is the cause, and names the partitions that are to blame.
   */
  public static void checkSenders(List<BatchStream> inputs) {
    for (BatchStream input : inputs) {
      if (input instanceof FetchedRows fetched) {
        fetched.checkSenders.run();
      }
    }
  }

  @Override
  public @Nullable Batch next() {
    if (!started) {
      started = true;
      sources.forEach(source -> adopt(fetcher.open(source)));
      return firstOfAll();
    }
    while (!unfinished.isEmpty()) {
      BatchStream stream = unfinished.removeFirst();
      Batch batch = stream.next();
      if (batch != null) {
        unfinished.addLast(stream);
        return batch;
      }
    }
    return null;
  }

  /** Until every sender has opened its partitions, no row must reach the client. */
  private @Nullable Batch firstOfAll() {
    List<Batch> first = new ArrayList<>();
    for (int left = unfinished.size(); left > 0; left--) {
      BatchStream stream = unfinished.removeFirst();
      Batch batch = stream.next();
      if (batch != null) {
        first.add(batch);
        unfinished.addLast(stream);
      }
    }
    first.reversed().forEach(batch -> unfinished.addFirst(BatchStream.of(List.of(batch))));
    return next();
  }

  private synchronized void adopt(BatchStream stream) {
    if (closed) {
      stream.close();
      throw SqlException.interrupted();
    }
    opened.add(stream);
    unfinished.add(stream);
  }

  /** Any thread may call this, which ends a pull that is waiting. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      opened.forEach(BatchStream::close);
      sources.subList(opened.size(), sources.size()).forEach(fetcher::decline);
    }
  }
}
