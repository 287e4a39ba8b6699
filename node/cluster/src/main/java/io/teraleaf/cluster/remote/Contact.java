package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transport.Connection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * On a leaf: one connection of an aggregator, and the transactions that are open through it. They
 * are aborted when it ends, and before the aggregator's next connection changes anything, since
 * that may begin one of them again.
 */
final class Contact {
  private record Share(Primary primary, long transaction) {}

  private final LocalLeaf leaf;
  private final Connection connection;
  private final Set<Share> open = ConcurrentHashMap.newKeySet();

  /** Shared by the requests that change a transaction, so that none outlasts {@link #end}. */
  private final ReadWriteLock fence = new ReentrantReadWriteLock();

  private volatile @Nullable Contact predecessor;

  Contact(LocalLeaf leaf, Connection connection, @Nullable Contact predecessor) {
    this.leaf = leaf;
    this.connection = connection;
    this.predecessor = predecessor;
  }

  boolean isOver(Connection other) {
    return connection.equals(other);
  }

  /** Makes a change, unless the connection has ended. */
  void change(Runnable change) {
    endPredecessor();
    Lock shared = fence.readLock();
    shared.lock();
    try {
      if (!connection.isOpen()) {
        throw connection.awaitEnd();
      }
      change.run();
    } finally {
      shared.unlock();
    }
  }

  void change(WriteTarget target, Runnable change) {
    change(() -> {
      if (target.begins()) {
        open.add(new Share(target.primary(), target.step().transactionId()));
      }
      change.run();
    });
  }

  /** For a transaction that has been prepared, committed or aborted there. */
  void forget(List<Primary> primaries, long transaction) {
    primaries.forEach(primary -> open.remove(new Share(primary, transaction)));
  }

  /** Returns once none of its transactions is open. Any number of threads may call it. */
  void end() {
    endPredecessor();
    connection.close();
    Lock exclusive = fence.writeLock();
    exclusive.lock();
    try {
      // A partition that fails here has closed, and its transactions have gone with it.
      Parallel.attemptInTurn(
          List.copyOf(open), share -> leaf.abortIfActive(share.primary(), share.transaction()));
      open.clear();
    } finally {
      exclusive.unlock();
    }
  }

  private void endPredecessor() {
    Contact earlier = predecessor;
    if (earlier != null) {
      earlier.end();
      predecessor = null;
    }
  }
}
