package io.teraleaf.cluster.replication;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.log.LogEnd;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a partition, and its role. A thread of its own brings it to what the catalog says.
 *
 * <pre>
 * opening  -> following         its folder was made, recovered or rebuilt
 * opening  -> damaged           its folder is missing or unreadable
 * following -> starting         the catalog names this life as the primary of a new epoch
 * starting -> primary           its followers are level, or out of the in-sync set
 * primary  -> resigned          by a handover, a later epoch, or a failure; it then follows
 * any      -> damaged           a segment is unsound, and another copy is in sync
 * damaged  -> following         a primary has rebuilt it
 * any      -> deleted           the catalog does not place it here
 * </pre>
 *
 * None of this is durable: a new life never serves an epoch of an earlier one.
 */
final class Copy {
  /** A catalog that places the copy here. */
  private record Order(Catalog catalog, Database database, Placement placement) {}

  final PartitionId id;
  final CopyFolder folder;

  final Stepper stepper;

  private final Site site;

  /** Held to change the role or the folder, and by a stream for its whole life. */
  private final Lock role = new ReentrantLock();

  private volatile @Nullable Order order;
  private volatile @Nullable Reign reign;
  private volatile @Nullable Inflow inflow;
  private volatile long ledEpoch;
  private volatile boolean closed;

  // Guarded by this.
  private long newestEpoch;

  // Only for the stepping thread.
  private @Nullable Duties duties;

  Copy(Site site, PartitionId id) {
    this.site = site;
    this.id = id;
    folder = new CopyFolder(site, id);
    stepper = new Stepper(Site.nameOf(id), this::step);
  }

  /**
   * Takes a catalog and never blocks. If that deposes the copy, it has stopped serving on return.
   */
  synchronized void assign(Catalog catalog, @Nullable Database database) {
    Placement placement = database == null ? null : database.partitions().get(id.index());
    boolean placed = placement != null && placement.copies().contains(site.id);
    order =
        database != null && placement != null && placed
            ? new Order(catalog, database, placement)
            : null;
    fence(placement != null && placed ? placement.epoch() : Long.MAX_VALUE);
    newestEpoch = Math.max(newestEpoch, placement == null ? 0 : placement.epoch());
    Reign current = reign;
    if (current != null && database != null) {
      current.update(catalog, database);
    }
  }

  private void fence(long epoch) {
    Reign current = reign;
    if (current != null && current.epoch < epoch) {
      current.end("another copy has taken over");
    }
    Inflow stream = inflow;
    if (stream != null && stream.epoch < epoch) {
      stream.close();
    }
  }

  boolean isPlaced() {
    return order != null;
  }

  /** Null unless it serves now. */
  @Nullable Partition serving() {
    Reign current = reign;
    return current != null && current.isServing() ? folder.partition() : null;
  }

  /** See {@link Copies#primary}. */
  Partition primary(long epoch, Duration limit) {
    Partition partition = servingIn(epoch);
    return partition != null ? partition : awaitStart(epoch, System.nanoTime() + limit.toNanos());
  }

  private @Nullable Partition servingIn(long epoch) {
    Reign current = reign;
    return current != null && current.epoch == epoch && current.isServing()
        ? folder.partition()
        : null;
  }

  private synchronized Partition awaitStart(long epoch, long deadlineNanos) {
    do {
      Partition partition = servingIn(epoch);
      if (partition != null) {
        return partition;
      }
      requireDueToServe(epoch);
    } while (await(deadlineNanos));
    throw Site.notPrimary(id, "its primary is still starting");
  }

  private void requireDueToServe(long epoch) {
    Reign current = reign;
    Order known = order;
    SqlException damage = folder.damage();
    if (damage != null && folder.partition() == null && known != null && isLastInSync(known)) {
      throw new SqlException(damage.code(), damage.getMessage(), damage);
    }
    boolean starting = current != null && current.epoch == epoch && !current.isOver();
    boolean called = known != null && newestEpoch == epoch && isCalledToLead(known);
    if (!starting && !called && newestEpoch >= epoch) {
      throw Site.notPrimary(id, "its primary is another copy");
    }
  }

  CopyReport report() {
    Partition partition = folder.partition();
    LogEnd end = partition == null ? new LogEnd(0, 0) : partition.replica().history().end();
    return new CopyReport(
        id,
        state(),
        ledEpoch,
        end.epoch(),
        end.sequence(),
        partition == null ? Long.MAX_VALUE : partition.replica().readableFrom());
  }

  /** Under the lock, so that a reign that is just beginning is not taken for one that has ended. */
  synchronized CopyReport.State state() {
    Reign current = reign;
    if (current != null) {
      return current.isServing() ? CopyReport.State.PRIMARY : CopyReport.State.STARTING;
    }
    Order known = order;
    SqlException damage = folder.damage();
    if (known == null || (folder.partition() == null && (damage == null || inflow != null))) {
      return CopyReport.State.OPENING;
    }
    if (!isFit(known)) {
      return CopyReport.State.DAMAGED;
    }
    return ledEpoch > 0 && ledEpoch == known.placement().epoch()
        ? CopyReport.State.RESIGNED
        : CopyReport.State.FOLLOWING;
  }

  /** With a damaged segment, the last in-sync copy still serves the rest. */
  private boolean isFit(Order known) {
    Partition partition = folder.partition();
    return partition != null
        && (isLastInSync(known) || (folder.damage() == null && partition.replica().isUsable()));
  }

  private boolean isLastInSync(Order known) {
    return known.placement().inSync().equals(List.of(site.id));
  }

  /** Serves a primary's stream on this thread, after ending any that came before. */
  void follow(long epoch, Connection connection, Channel channel) {
    Inflow stream = new Inflow(id, epoch, folder, connection, channel, site.authority::reportSoon);
    synchronized (this) {
      Partition partition = folder.partition();
      long logged = partition == null ? 0 : partition.replica().history().end().epoch();
      if (closed || order == null || epoch < Math.max(newestEpoch, logged) || epoch <= ledEpoch) {
        throw Site.notPrimary(id, "it follows no primary of epoch " + epoch);
      }
      newestEpoch = epoch;
      fence(epoch);
      Optional.ofNullable(inflow).ifPresent(Inflow::close);
      inflow = stream;
    }
    role.lock();
    try {
      if (stream.equals(inflow) && !closed && isPlaced()) {
        stepDown();
        stream.run();
      }
    } finally {
      synchronized (this) {
        inflow = stream.equals(inflow) ? null : inflow;
      }
      role.unlock();
    }
  }

  Inflow inflow(long number) {
    Inflow stream = inflow;
    if (stream == null || stream.number != number) {
      throw Site.notPrimary(id, "the stream from its primary has ended");
    }
    return stream;
  }

  void verify() {
    folder.verify();
    Order known = order;
    if (known != null && !isFit(known)) {
      Optional.ofNullable(inflow).ifPresent(Inflow::close);
      stepper.wake();
      site.authority.reportSoon();
    }
  }

  List<Duration> followerLags() {
    return Optional.ofNullable(reign).map(Reign::lags).orElse(List.of());
  }

  void tick() {
    Optional.ofNullable(reign).ifPresent(Reign::tick);
  }

  /** Tells whether the copy is then as its catalog says. */
  private boolean step() {
    Order known = order;
    Reign current = reign;
    if (current != null && known != null && !isFit(known)) {
      current.end("its copy is damaged");
    }
    if (known == null) {
      return tryChangeRole(this::deleteUnlessPlaced);
    }
    if (current != null && current.isOver() && !tryChangeRole(this::stepDown)) {
      return false;
    }
    if (isToBeOpened(known) && !tryChangeRole(() -> open(known))) {
      return inflow != null;
    }
    if (reign == null && isCalledToLead(known) && !tryChangeRole(this::beginReign)) {
      return false;
    }
    current = reign;
    return current == null || rule(current, known);
  }

  private boolean isToBeOpened(Order known) {
    return folder.partition() == null && (folder.damage() == null || known.placement().isPlanned());
  }

  private void open(Order known) {
    if (!isToBeOpened(known)) {
      return;
    }
    if (known.placement().isPlanned()) {
      folder.create();
    } else if (folder.exists() || known.placement().inSync().contains(site.id)) {
      folder.open();
    } else {
      return;
    }
    site.authority.reportSoon();
  }

  private synchronized boolean isCalledToLead(Order known) {
    Placement placement = known.placement();
    return placement.isLedBy(site.id, site.life)
        && placement.epoch() == newestEpoch
        && placement.epoch() > ledEpoch
        && isFit(known);
  }

  private synchronized void beginReign() {
    Order known = order;
    Partition partition = folder.partition();
    if (known != null && partition != null && isCalledToLead(known)) {
      Reign next = new Reign(site, id, partition.replica(), known.placement(), stepper::wake);
      reign = next;
      ledEpoch = next.epoch;
      duties = new Duties(next);
      next.update(known.catalog(), known.database());
    }
  }

  private boolean rule(Reign current, Order known) {
    Partition partition = folder.partition();
    if (partition == null || (!current.isServing() && !tryChangeRole(() -> start(current)))) {
      return false;
    }
    return requireNonNull(duties).advance(partition, known.catalog(), known.database());
  }

  private void start(Reign next) {
    try {
      next.start();
    } finally {
      announce();
    }
  }

  /** Needs the role. */
  private void stepDown() {
    Reign current = reign;
    if (current != null) {
      current.end("it has stepped down");
      requireNonNull(folder.partition()).replica().stepDown();
      reign = null;
      announce();
    }
  }

  private void deleteUnlessPlaced() {
    stepDown();
    if (order == null) {
      folder.delete();
    }
  }

  private void announce() {
    synchronized (this) {
      notifyAll();
    }
    site.authority.reportSoon();
  }

  /** False while a stream has the role. */
  private boolean tryChangeRole(Runnable change) {
    if (!role.tryLock()) {
      return false;
    }
    try {
      if (!closed) {
        change.run();
      }
      return true;
    } finally {
      role.unlock();
    }
  }

  private boolean await(long deadlineNanos) {
    long left = deadlineNanos - System.nanoTime();
    try {
      TimeUnit.NANOSECONDS.timedWait(this, left);
      return left > 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  void close() {
    stepper.close();
    synchronized (this) {
      closed = true;
      fence(Long.MAX_VALUE);
      notifyAll();
    }
    role.lock();
    try {
      stepDown();
      folder.close();
    } finally {
      role.unlock();
    }
  }
}
