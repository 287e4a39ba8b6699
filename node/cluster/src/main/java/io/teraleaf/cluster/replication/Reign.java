package io.teraleaf.cluster.replication;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.replica.Followers;
import io.teraleaf.storage.replica.Replica;
import io.teraleaf.storage.table.SegmentName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A copy's time as the primary of one epoch: starting, then serving, then over for good.
 *
 * <p>Nothing is served until each follower that could be promoted has the whole log, and nothing is
 * acknowledged until each has synced it. One that fails is first removed from the committed set.
 */
final class Reign implements Followers {
  /** How long a new primary waits for its in-sync followers before it goes on without them. */
  private static final Duration LEVELLING = Duration.ofSeconds(1);

  /** A new leader renews a lease within about this time. */
  private static final Duration LEASE_WAIT = Duration.ofSeconds(3);

  private static final Duration LEASE_POLL = Duration.ofMillis(5);

  final long epoch;
  final InSyncSet inSync;

  private final Site site;
  private final PartitionId partition;
  private final Replica replica;
  private final Runnable onEnd;
  private final Map<UUID, Shipper> shippers = new LinkedHashMap<>();

  /** The links that have had every record. One is added only while the log is paused. */
  private volatile List<Link> level = List.of();

  private volatile Redundancy redundancy = Redundancy.NONE;
  private volatile boolean serving;
  private volatile @Nullable String endReason;

  /** Only for the thread that has the log's turn. */
  private List<Link> sentTo = List.of();

  /** {@code onEnd} must not block. */
  Reign(Site site, PartitionId partition, Replica replica, Placement placement, Runnable onEnd) {
    this.site = site;
    this.partition = partition;
    this.replica = replica;
    this.onEnd = onEnd;
    epoch = placement.epoch();
    inSync =
        new InSyncSet(
            site,
            partition,
            placement,
            this::requireOpen,
            () -> end("another copy has taken over"));
  }

  /** Follows the catalog's choice of copies. Never blocks. */
  synchronized void update(Catalog catalog, Database database) {
    inSync.observe(database.partitions().get(partition.index()));
    if (isOver()) {
      return;
    }
    redundancy = database.redundancy();
    List<UUID> copies = inSync.placement().copies();
    for (UUID gone : shippers.keySet().stream().filter(id -> !copies.contains(id)).toList()) {
      requireNonNull(shippers.remove(gone)).stop();
    }
    for (UUID copy : copies) {
      if (!copy.equals(site.id)) {
        boolean isNew = !shippers.containsKey(copy);
        Shipper shipper =
            shippers.computeIfAbsent(copy, _ -> new Shipper(site, partition, replica, this, copy));
        shipper.noteOnline(catalog.node(copy).filter(NodeEntry::online).map(NodeEntry::life));
        if (isNew) {
          shipper.start();
        }
      }
    }
    notifyAll();
  }

  /** Makes the copy the primary, once its followers are level or removed. May be tried again. */
  void start() {
    awaitLevel();
    inSync.exclude(follower -> !isLevel(follower));
    requireOpen();
    replica.lead(epoch, this);
    serving = true;
    // A follower that failed meanwhile has left its removal to us.
    inSync.exclude(follower -> !isLevel(follower));
  }

  private synchronized void awaitLevel() {
    long deadline = System.nanoTime() + LEVELLING.toNanos();
    try {
      while (!isOver()
          && inSync.promotable().stream().anyMatch(this::isAwaited)
          && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  private boolean isAwaited(UUID follower) {
    Shipper shipper = shippers.get(follower);
    return shipper != null && shipper.isOnline() && !isLevel(follower);
  }

  boolean isLevel(UUID follower) {
    return level.stream().anyMatch(link -> link.follower.equals(follower) && link.isOpen());
  }

  synchronized void admit(Link link) {
    requireOpen();
    level = Stream.concat(level.stream(), Stream.of(link)).toList();
    notifyAll();
  }

  synchronized void dismiss(Link link) {
    level = level.stream().filter(other -> !other.equals(link)).toList();
    notifyAll();
  }

  synchronized void tick() {
    shippers.values().forEach(Shipper::tick);
  }

  /** One for each follower that is not level. */
  synchronized List<Duration> lags() {
    return isOver()
        ? List.of()
        : shippers.values().stream().flatMap(shipper -> shipper.lag().stream()).toList();
  }

  @Override
  public boolean isAnyBehind() {
    return !lags().isEmpty();
  }

  boolean isServing() {
    return serving && !isOver();
  }

  boolean isOver() {
    return endReason != null;
  }

  /** From its return on nothing is read here, and no new record is taken. Never blocks. */
  synchronized void end(String reason) {
    if (!isOver()) {
      endReason = reason;
      shippers.values().forEach(Shipper::stop);
      notifyAll();
      onEnd.run();
    }
  }

  @Override
  public void requireOpen() {
    String reason = endReason;
    if (reason != null) {
      throw Site.notPrimary(partition, reason);
    }
  }

  @Override
  public void requireCurrent() {
    for (long waited = 0; !isCurrent(); waited += LEASE_POLL.toNanos()) {
      requireOpen();
      if (waited >= LEASE_WAIT.toNanos()) {
        throw Site.notPrimary(partition, "the leaf cannot reach the cluster's leader");
      }
      Site.pause(LEASE_POLL);
    }
    // Asked last, since a lease is renewed only after the catalog that may end this reign.
    requireOpen();
  }

  private boolean isCurrent() {
    return inSync.promotable().isEmpty() || site.authority.holdsLease();
  }

  @Override
  public void requireEnough() {
    int count = inSync.placement().inSync().size();
    if (count < redundancy.minInSync()) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "Partition %d takes no writes: the copies in sync are %d, and MIN_IN_SYNC is %d"
              .formatted(partition.index(), count, redundancy.minInSync()));
    }
  }

  @Override
  public boolean send(List<LogRecord> records) {
    sentTo = level;
    if (sentTo.isEmpty()) {
      return false;
    }
    ByteWriter message = StreamMessage.of(records);
    onEach(sentTo, link -> link.send(message));
    return true;
  }

  @Override
  public void awaitSynced() {
    List<UUID> synced = onEach(sentTo, Link::awaitSynced);
    try {
      inSync.exclude(follower -> !synced.contains(follower));
    } catch (RuntimeException | Error e) {
      end("a failed copy could not be removed: " + e.getMessage());
      throw e;
    }
  }

  @Override
  public void onWriteFailure(boolean sent) {
    if (sent || !inSync.promotable().isEmpty()) {
      end("its log could not be written");
    }
  }

  @Override
  public void onWritten(SegmentName segment) {
    onEach(level, link -> link.sendAhead(segment));
  }

  @Override
  public void onDeleted(SegmentName segment) {
    level.forEach(link -> link.noteDeleted(segment));
  }

  /** Closes the links on which the work fails, and gives the followers of the rest. */
  private static List<UUID> onEach(List<Link> links, Consumer<Link> work) {
    List<UUID> succeeded = new ArrayList<>(links.size());
    for (Link link : links) {
      try {
        work.accept(link);
        succeeded.add(link.follower);
      } catch (RuntimeException | OutOfMemoryError e) {
        link.close(String.valueOf(e.getMessage()));
      }
    }
    return succeeded;
  }
}
