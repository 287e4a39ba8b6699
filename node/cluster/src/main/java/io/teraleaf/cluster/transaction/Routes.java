package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings calls to the primaries of partitions, and follows those through failovers and handovers. A
 * call fails with error 1429 after 15 s without a primary, or at once if no copy can take over.
 */
public final class Routes {
  private final Directory directory;
  private final UUID self;
  private volatile boolean closed;

  /** For the one thread that calls {@link #cutOffLostLeaves}. */
  private Catalog lastSeen;

  Routes(Directory directory) {
    this.directory = directory;
    self = directory.claim().node();
    lastSeen = directory.catalog();
  }

  /** Makes a call to a partition's primary, and again after each failure that another may mend. */
  public <T> T onPrimary(
      PartitionId partition, BooleanSupplier cancelled, BiFunction<Member, Primary, T> call) {
    return onPrimary(database(partition.databaseId()), partition.index(), cancelled, call);
  }

  /** {@code first} has the placement to try first. */
  <T> T onPrimary(
      Database first, int index, BooleanSupplier cancelled, BiFunction<Member, Primary, T> call) {
    OutageWait wait = null;
    for (Database database = first; ; database = database(first.id())) {
      Primary primary = Primary.of(database, index);
      Member member = null;
      try {
        member = contact(database.partitions().get(index).primary());
        return call.apply(member, primary);
      } catch (SqlException e) {
        wait = wait == null ? new OutageWait(this, cancelled) : wait;
        awaitNextTry(wait, requireOutage(e, member, List.of(primary)));
      }
    }
  }

  /**
   * As {@link #onPrimary} for all partitions of a database, with one call for each leaf, side by
   * side. Each partition is in exactly one call that succeeds.
   */
  public void onPrimaries(
      long databaseId, BooleanSupplier cancelled, BiConsumer<Member, List<Primary>> call) {
    onPrimaries(databaseId, allOf(database(databaseId)), cancelled, call);
  }

  void onPrimaries(
      long databaseId,
      List<Integer> partitions,
      BooleanSupplier cancelled,
      BiConsumer<Member, List<Primary>> call) {
    OutageWait wait = new OutageWait(this, cancelled);
    List<Integer> left = partitions;
    while (!left.isEmpty()) {
      Queue<Outage> outages = new ConcurrentLinkedQueue<>();
      Parallel.forEach(
          Primary.byLeaf(database(databaseId), left).entrySet(),
          led -> {
            Member member = null;
            try {
              member = contact(led.getKey());
              call.accept(member, led.getValue());
            } catch (SqlException e) {
              outages.add(requireOutage(e, member, led.getValue()));
            }
          });
      outages.stream()
          .min(Comparator.comparingInt(outage -> outage.primaries().getFirst().index()))
          .ifPresent(outage -> awaitNextTry(wait, outage));
      left =
          outages.stream()
              .flatMap(outage -> outage.primaries().stream())
              .map(Primary::index)
              .sorted()
              .toList();
    }
  }

  private static void awaitNextTry(OutageWait wait, Outage outage) {
    if (!wait.awaitNextTry(outage)) {
      throw outage.error();
    }
  }

  /**
   * Throws the failure unless it is an outage.
   *
   * @param member null if it was the making of a contact that failed
   */
  Outage requireOutage(SqlException failure, @Nullable Member member, List<Primary> primaries) {
    // Without a lease no contact is made, however well the leaf is. A slow one may yet answer.
    Outage outage =
        member == null
                && directory.holdsLease()
                && !(failure.getCause() instanceof TimeoutException)
            ? Outage.unavailable(Outage.Kind.UNREACHABLE, failure, primaries, catalog())
            : Outage.of(failure, primaries, catalog());
    if (outage == null) {
      throw failure;
    }
    return outage;
  }

  Member contact(UUID leaf) {
    return directory.contact(leaf);
  }

  Catalog catalog() {
    return directory.catalog();
  }

  Catalog awaitNewer(Catalog seen, Duration limit) {
    return directory.awaitNewer(seen, limit);
  }

  Database database(long id) {
    return catalog()
        .database(id)
        .orElseThrow(
            () -> new SqlException(ErrorCode.UNKNOWN_DATABASE, "The database has been dropped"));
  }

  static List<Integer> allOf(Database database) {
    List<Integer> all = new ArrayList<>(database.partitionCount());
    for (int index = 0; index < database.partitionCount(); index++) {
      all.add(index);
    }
    return all;
  }

  /** Whether calls to a partition run on the caller's thread. */
  boolean isInProcess(Database database, int partition) {
    return database.partitions().get(partition).primary().equals(self);
  }

  /**
   * Ends the calls that wait for a leaf which is offline, once they could go elsewhere. One that
   * has the only copies may yet come back with its transactions.
   */
  void cutOffLostLeaves() {
    Catalog before = lastSeen;
    Catalog now = catalog();
    lastSeen = now;
    for (NodeEntry leaf : before.leaves()) {
      if (!leaf.id().equals(self) && now.node(leaf.id()).filter(NodeEntry::online).isEmpty()) {
        List<PartitionId> stillLed = ledBy(leaf.id(), now);
        if (!stillLed.containsAll(ledBy(leaf.id(), before))
            || (leaf.online() && stillLed.isEmpty())) {
          directory.peers().disconnect(leaf.id());
        }
      }
    }
  }

  private static List<PartitionId> ledBy(UUID leaf, Catalog catalog) {
    return catalog.partitionsOn(leaf).stream()
        .filter(id -> catalog.placementOf(id).orElseThrow().primary().equals(leaf))
        .toList();
  }

  boolean isClosed() {
    return closed;
  }

  /** Ends all waits. */
  void close() {
    closed = true;
  }
}
