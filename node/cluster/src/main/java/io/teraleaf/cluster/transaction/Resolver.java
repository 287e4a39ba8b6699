package io.teraleaf.cluster.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.cluster.membership.Worker;
import io.teraleaf.core.time.HybridClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/**
 * Finishes the commits that a crash or a lost connection interrupted. It visits a database after a
 * failed commit and after every join, and again until all of that database's leaves have answered.
 */
final class Resolver implements AutoCloseable {
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private final Directory directory;
  private final HybridClock clock;
  private final Worker worker = new Worker("commit-resolver", RETRY_PAUSE);
  private final Set<Long> committing = ConcurrentHashMap.newKeySet();
  private final Set<Long> unsettledDatabases = ConcurrentHashMap.newKeySet();
  private final LongAdder resolved = new LongAdder();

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
    committing.remove(transaction);
    if (!settled) {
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

  private boolean visitUnsettled() {
    Set<Long> due = Set.copyOf(unsettledDatabases);
    unsettledDatabases.removeAll(due);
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
    Map<UUID, Member> members = directory.leavesOf(database);
    Function<PartitionId, Leaf> holder =
        partition ->
            requireNonNull(members.get(database.placement().get(partition.index()))).leaf();
    // Decisions are listed first. Each was made after all of its prepares, so a partition that
    // does not list the transaction as in doubt afterwards has committed it durably.
    List<Leaf.Decision> decisions = new ArrayList<>();
    members.values().forEach(member -> decisions.addAll(member.leaf().decisions(database.id())));
    for (Member member : members.values()) {
      for (Leaf.InDoubt doubt : member.leaf().inDoubt(database.id())) {
        if (committing.contains(doubt.transaction())) {
          decisions.removeIf(decision -> decision.transaction() == doubt.transaction());
        } else {
          resolve(doubt, member.leaf(), holder.apply(doubt.home()));
        }
      }
    }
    for (Leaf.Decision decision : decisions) {
      holder.apply(decision.home()).forget(decision.home(), decision.transaction());
    }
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
