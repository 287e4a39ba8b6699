package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.OptimizeMode;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.StorageEngine;
import io.teraleaf.storage.table.SegmentName;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The copies of partitions on a leaf, kept equal to what the last catalog places here. Any thread
 * may call any method. A copy that cannot be opened affects no other.
 */
public final class Copies implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Copies.class.getName());
  private static final Duration TICK = Duration.ofMillis(500);

  /** How long a call waits for a primary that its caller has heard of first. */
  private static final Duration START_WAIT = Duration.ofSeconds(1);

  /** How long a catalog waits for what it drops to be deleted. */
  private static final Duration DELETION_WAIT = Duration.ofMillis(250);

  private final NodeFolder folder;
  private final Site site;
  private final Map<PartitionId, Copy> copies =
      new ConcurrentSkipListMap<>(
          Comparator.comparingLong(PartitionId::databaseId).thenComparingInt(PartitionId::index));
  private final Set<Long> beingVerified = ConcurrentHashMap.newKeySet();
  private final Worker ticker = new Worker("replication-ticks", TICK);
  private volatile @Nullable Catalog catalog;
  private long storedVersion = -1;
  private boolean closed;

  /** Opens what the stored catalog names. It deletes nothing, as a newer one may name more. */
  public Copies(
      NodeFolder folder, StorageEngine engine, Peers peers, long life, Authority authority) {
    this.folder = folder;
    site = new Site(folder, engine, peers, life, authority);
    folder.loadCatalog().ifPresentOrElse(this::recover, this::requireNoStrayData);
    serve(peers);
    ticker.start(() -> {
      Parallel.attemptInTurn(copies.values(), this::tick);
      return true;
    });
  }

  private void tick(Copy copy) {
    copy.tick();
    Partition open = copy.folder.partition();
    long database = copy.id.databaseId();
    // A check that is under way may have passed this copy already.
    if (open != null && !beingVerified.contains(database) && open.replica().takeSuspicion()) {
      suspect(database);
    }
  }

  private void recover(Catalog stored) {
    catalog = stored;
    storedVersion = stored.version();
    for (PartitionId id : stored.partitionsOn(site.id)) {
      copyOf(id).assign(stored, stored.database(id.databaseId()).orElseThrow());
    }
    Parallel.forEach(
        copies.values().stream().filter(copy -> copy.folder.exists()).toList(),
        copy -> copy.folder.open());
  }

  private void requireNoStrayData() {
    if (folder.role() == Role.LEAF && !site.stored().isEmpty()) {
      throw SqlException.corruptFile(
          folder.partitions(), "it holds partitions, but this node has never joined a cluster");
    }
  }

  private void serve(Peers peers) {
    peers.serve(
        Request.FOLLOW,
        (caller, in, channel) ->
            require(PartitionId.read(in)).follow(in.readLongCount(), caller.connection(), channel));
    peers.serve(Request.SEGMENT_FILE, (_, in, channel) -> inflowOf(in).receiveSegment(in, channel));
    peers.serve(
        Request.WITHDRAW_SEGMENTS, (_, in, _) -> inflowOf(in).withdraw(SegmentName.read(in)));
    peers.serve(
        Request.FLUSH_BUFFER,
        (_, in, channel) -> {
          primary(PartitionId.read(in), in.readLongCount())
              .optimize(in.readLongCount(), OptimizeMode.FLUSH);
          channel.answer(new ByteWriter(0));
        });
  }

  private Inflow inflowOf(ByteReader in) {
    return require(PartitionId.read(in)).inflow(in.readLong());
  }

  /** The last one that the leaf was given. */
  public Optional<Catalog> catalog() {
    return Optional.ofNullable(catalog);
  }

  /** On return a deposed primary has stopped. All else goes on in the background. */
  public synchronized void apply(Catalog next) {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    Catalog previous = catalog;
    if (previous != null
        && !(next.clusterId().equals(previous.clusterId()) && next.includes(previous.revision()))) {
      throw new SqlException(
          ErrorCode.ACCESS_DENIED,
          "Catalog version %d does not descend from version %d, which this leaf holds"
              .formatted(next.version(), previous.version()));
    }
    store(next);
    copies.values().removeIf(copy -> !copy.isPlaced() && copy.stepper.awaitIdle(Duration.ZERO));
    Stream.concat(next.partitionsOn(site.id).stream(), site.stored().stream())
        .forEach(this::copyOf);
    Map<Long, Database> databases = new HashMap<>();
    next.databases().values().forEach(database -> databases.put(database.id(), database));
    for (Copy copy : copies.values()) {
      Database database = databases.get(copy.id.databaseId());
      copy.assign(
          next, database != null && copy.id.index() < database.partitionCount() ? database : null);
    }
    catalog = next;
    copies.values().forEach(copy -> copy.stepper.wake());
    if (previous != null) {
      awaitDeletions(previous, databases);
    }
  }

  /** On a full disk the leaf goes on with a catalog that it has not stored, so that DROP helps. */
  private void store(Catalog next) {
    try {
      if (next.version() != storedVersion) {
        folder.storeCatalog(next);
        storedVersion = next.version();
      }
    } catch (SqlException e) {
      if (e.code() != ErrorCode.DISK_FULL || storedVersion < 0) {
        throw e;
      }
      LOG.log(Level.WARNING, "The catalog is not stored for now: " + e.getMessage());
    }
  }

  private void awaitDeletions(Catalog previous, Map<Long, Database> databases) {
    long deadline = System.nanoTime() + DELETION_WAIT.toNanos();
    for (Database before : previous.databases().values()) {
      Database after = databases.get(before.id());
      if (after == null || !after.tables().equals(before.tables())) {
        copiesOf(before.id())
            .forEach(
                copy -> copy.stepper.awaitIdle(Duration.ofNanos(deadline - System.nanoTime())));
      }
    }
  }

  public List<CopyReport> reports() {
    return copies.values().stream().filter(Copy::isPlaced).map(Copy::report).toList();
  }

  /** Promises that no statement reads below this timestamp any more. */
  public void releaseBefore(long timestamp) {
    for (Copy copy : copies.values()) {
      Optional.ofNullable(copy.folder.partition()).ifPresent(open -> open.releaseBefore(timestamp));
    }
  }

  /**
   * The partition, if this leaf serves it in that epoch or does so within a moment.
   *
   * @throws SqlException {@code NOT_PRIMARY}, or why the last in-sync copy could not be opened
   */
  public Partition primary(PartitionId id, long epoch) {
    return require(id).primary(epoch, START_WAIT);
  }

  public List<Partition> primaries() {
    return copies.values().stream().flatMap(copy -> Stream.ofNullable(copy.serving())).toList();
  }

  public Map<PartitionId, Partition> primariesOf(long databaseId) {
    Map<PartitionId, Partition> found = new LinkedHashMap<>();
    for (Copy copy : copiesOf(databaseId)) {
      Optional.ofNullable(copy.serving()).ifPresent(partition -> found.put(copy.id, partition));
    }
    return found;
  }

  /** The copy in any role, for statistics and index work. Fails unless it is open. */
  public Partition copy(PartitionId id) {
    CopyFolder stored = require(id).folder;
    Partition partition = stored.partition();
    if (partition != null) {
      return partition;
    }
    SqlException damage = stored.damage();
    throw damage != null
        ? new SqlException(damage.code(), damage.getMessage(), damage)
        : Site.notPrimary(id, "its copy is not open yet");
  }

  /** Has a database's segments verified in the background, and its damaged copies rebuilt. */
  public void suspect(long databaseId) {
    if (beingVerified.add(databaseId)) {
      Thread.startVirtualThread(() -> {
        try {
          copiesOf(databaseId).forEach(Copy::verify);
        } finally {
          beingVerified.remove(databaseId);
        }
      });
    }
  }

  public ReplicationStats stats() {
    List<CopyReport.State> states = reports().stream().map(CopyReport::state).toList();
    List<Duration> lags =
        copies.values().stream().flatMap(copy -> copy.followerLags().stream()).toList();
    return new ReplicationStats(
        Collections.frequency(states, CopyReport.State.PRIMARY),
        Collections.frequency(states, CopyReport.State.FOLLOWING),
        Collections.frequency(states, CopyReport.State.DAMAGED),
        lags.size(),
        lags.stream().max(Comparator.naturalOrder()).orElse(Duration.ZERO),
        site.shippedBytes.sum(),
        site.catchUps.sum(),
        site.rebuilds.sum(),
        site.lostFollowers.sum());
  }

  private Copy copyOf(PartitionId id) {
    return copies.computeIfAbsent(id, _ -> new Copy(site, id));
  }

  private List<Copy> copiesOf(long databaseId) {
    return copies.values().stream().filter(copy -> copy.id.databaseId() == databaseId).toList();
  }

  private Copy require(PartitionId id) {
    Copy copy = copies.get(id);
    if (copy != null && copy.isPlaced()) {
      return copy;
    }
    Catalog known = catalog;
    throw known != null
            && id.databaseId() < known.nextId()
            && known.database(id.databaseId()).isEmpty()
        ? new SqlException(ErrorCode.UNKNOWN_DATABASE, "The database has been dropped")
        : Site.notPrimary(id, "the leaf has no copy of it");
  }

  /** Takes a checkpoint of each copy and closes it. */
  @Override
  public synchronized void close() {
    closed = true;
    ticker.close();
    Parallel.forEach(copies.values(), Copy::close);
  }
}
