package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.cluster.membership.Route;
import io.teraleaf.cluster.membership.Worker;
import io.teraleaf.core.time.HybridClock;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;

/**
 * Finishes the commits that a crash or a lost connection interrupted, and has the homes forget the
 * decisions that are durable everywhere. It visits a database within a second of a commit in two
 * phases, at once after a failed one and after a join, and again until all its leaves have
 * answered.
 */
final class Resolver implements AutoCloseable {
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private final Directory directory;
  private final HybridClock clock;
  private final Worker worker = new Worker("commit-resolver", RETRY_PAUSE);
  private final Set<Long> committing = ConcurrentHashMap.newKeySet();
  private final Queue<Long> committed = new ConcurrentLinkedQueue<>();
  private final Set<Long> unsettledDatabases = ConcurrentHashMap.newKeySet();
  private final LongAdder resolved = new LongAdder();

  private final LongAdder forgotten = new LongAdder();

  Resolver(Directory directory, HybridClock clock) {
    this.directory = directory;
    this.clock = clock;
  }

  void start() {
    worker.start(this::visitUnsettled);
  }

  /** Keeps the resolver from aborting a transaction whose commit is under way. */
  void leaveAlone(long transaction) {
    committing.add(transaction);
  }

  void takeBack(long transaction, long databaseId, boolean settled) {
    if (settled) {
      // Left alone until the next visit, since the one under way may have seen it prepared.
      committed.add(transaction);
      unsettledDatabases.add(databaseId);
    } else {
      committing.remove(transaction);
      unsettledDatabases.add(databaseId);
      worker.wake();
    }
  }

  void visitAll() {
    directory.catalog().databases().values().forEach(each -> unsettledDatabases.add(each.id()));
    worker.wake();
  }

  long resolvedCount() {
    return resolved.sum();
  }

  long forgottenCount() {
    return forgotten.sum();
  }

  private boolean visitUnsettled() {
    Set<Long> due = Set.copyOf(unsettledDatabases);
    unsettledDatabases.removeAll(due);
    while (!committed.isEmpty()) {
      committing.remove(committed.remove());
    }
    Parallel.forEach(
        directory.catalog().databases().values().stream()
            .filter(database -> due.contains(database.id()))
            .toList(),
        database -> {
          try {
            settle(database);
          } catch (RuntimeException e) {
            unsettledDatabases.add(database.id());
            throw e;
          }
        });
    return true;
  }

  private void settle(Database database) {
    Route route = directory.routeTo(database);
    // Decisions are listed first. Each was made after all of its prepares, so a partition that
    // does not list the transaction as in doubt afterwards has committed it.
    Map<Leaf, List<Leaf.Decision>> decisions = new LinkedHashMap<>();
    for (Member member : route.leaves()) {
      decisions.put(member.leaf(), member.leaf().decisions(database.id()));
    }
    Set<Long> underWay = new HashSet<>();
    for (Member member : route.leaves()) {
      for (Leaf.InDoubt doubt : member.leaf().inDoubt(database.id())) {
        if (committing.contains(doubt.transaction())) {
          underWay.add(doubt.transaction());
          unsettledDatabases.add(database.id());
        } else {
          resolve(doubt, member.leaf(), route.byPartition().get(doubt.home().index()).leaf());
        }
      }
    }
    if (decisions.values().stream().allMatch(List::isEmpty)) {
      return;
    }
    Parallel.forEach(decisions.keySet(), leaf -> leaf.sync(database.id()));
    decisions.forEach((leaf, made) -> {
      List<Leaf.Decision> durable =
          made.stream().filter(each -> !underWay.contains(each.transaction())).toList();
      leaf.forget(durable);
      forgotten.add(durable.size());
    });
  }

  private void resolve(Leaf.InDoubt doubt, Leaf leaf, Leaf homeLeaf) {
    OptionalLong timestamp = homeLeaf.outcome(doubt.home(), doubt.transaction());
    if (timestamp.isPresent()) {
      clock.observe(timestamp.getAsLong());
      leaf.commitPrepared(doubt.partition(), doubt.transaction(), timestamp.getAsLong());
    } else {
      leaf.abort(doubt.partition(), doubt.transaction());
    }
    resolved.increment();
  }

  @Override
  public void close() {
    worker.close();
  }
}
