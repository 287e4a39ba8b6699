package io.teraleaf.cluster.settlement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.collect.Lists;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.state.Decision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/**
 * Has a leaf's homes forget the decisions that no copy can need any more.
 *
 * <p>A decision is made after all of its prepares. So a primary that is asked later, and does not
 * list the transaction as in doubt, has committed it; and once it has synced, so has every copy
 * that could follow it. Only the primary that made a decision knows which partitions took part. Its
 * successors ask all of the database's.
 */
final class Decisions {
  private record Kept(PartitionId home, long transaction) {}

  private final LocalLeaf leaf;
  private final Function<UUID, Leaf> leaves;
  private final Map<Kept, List<Integer>> participants = new HashMap<>();
  private final LongAdder forgotten = new LongAdder();

  Decisions(LocalLeaf leaf, Function<UUID, Leaf> leaves) {
    this.leaf = leaf;
    this.leaves = leaves;
  }

  long forgottenCount() {
    return forgotten.sum();
  }

  /** For one thread at a time. */
  void forgetDurable(Catalog catalog) {
    List<Runnable> rounds = new ArrayList<>();
    Set<Kept> all = new HashSet<>();
    for (Database database : catalog.databases().values()) {
      Map<Kept, Partition> kept = list(database);
      if (!kept.isEmpty()) {
        rounds.add(() -> forgetDurable(database, kept));
        all.addAll(kept.keySet());
      }
    }
    participants.keySet().retainAll(all);
    leaf.takeDecided(
        made -> participants.put(new Kept(made.home(), made.transaction()), made.prepared()));
    Parallel.forEach(rounds, Runnable::run);
  }

  private Map<Kept, Partition> list(Database database) {
    Map<Kept, Partition> found = new LinkedHashMap<>();
    Parallel.attemptInTurn(
        leaf.copies().primariesOf(database.id()).entrySet(),
        home -> {
          for (Decision decision : home.getValue().decisions()) {
            found.put(new Kept(home.getKey(), decision.transactionId()), home.getValue());
          }
        });
    return found;
  }

  private void forgetDurable(Database database, Map<Kept, Partition> kept) {
    List<Integer> everyPartition = Lists.positions(database.partitionCount());
    SortedSet<Integer> toAsk = new TreeSet<>();
    for (Kept decision : kept.keySet()) {
      if (toAsk.size() < everyPartition.size()) {
        toAsk.addAll(participants.getOrDefault(decision, everyPartition));
      }
    }
    Set<Integer> synced = new HashSet<>();
    Set<Long> inDoubt = new HashSet<>();
    for (Leaf.Doubts doubts : syncOutcomes(database, toAsk)) {
      synced.add(doubts.partition().index());
      inDoubt.addAll(doubts.transactions());
    }
    Parallel.attemptInTurn(
        kept.entrySet(),
        entry -> {
          Kept decision = entry.getKey();
          if (!inDoubt.contains(decision.transaction())
              && synced.containsAll(participants.getOrDefault(decision, everyPartition))) {
            entry.getValue().forget(decision.transaction());
            forgotten.increment();
          }
        });
  }

  /** Gives the answers of the partitions that are up. */
  private Collection<Leaf.Doubts> syncOutcomes(Database database, Collection<Integer> partitions) {
    Queue<Leaf.Doubts> answers = new ConcurrentLinkedQueue<>();
    Parallel.attemptEach(
        Primary.byLeaf(database, partitions).entrySet(),
        led -> answers.addAll(leaves.apply(led.getKey()).syncOutcomes(led.getValue())));
    return answers;
  }
}
