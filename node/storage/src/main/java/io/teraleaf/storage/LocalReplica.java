package io.teraleaf.storage;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.log.LogHistory;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.replica.CopySink;
import io.teraleaf.storage.replica.CopySource;
import io.teraleaf.storage.replica.Followers;
import io.teraleaf.storage.replica.Replica;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.TableFactory;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SegmentName;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One copy of a partition on this node: its files and state, its role, its opening and closing. */
final class LocalReplica implements Replica, WriteMemory.Holder {
  private static final System.Logger LOGGER = System.getLogger(LocalReplica.class.getName());

  final Gate gate = new Gate();
  final PartitionState state;
  final Journal journal;
  final Upkeep upkeep;

  private final Path directory;
  private final Resources resources;
  private final Runnable onGone;
  private final SegmentFolder folder;
  private final Buffers buffers;
  private final long readableFrom;
  private volatile @Nullable PrimaryRole primary;
  private volatile @Nullable LongConsumer remoteFlush;

  /**
   * Recovers the copy.
   *
   * @param onGone runs once the folder may be opened again
   */
  LocalReplica(Path directory, Resources resources, boolean create, Runnable onGone) {
    this.directory = directory;
    this.resources = resources;
    this.onGone = onGone;
    folder =
        new SegmentFolder(
            resources.disk, directory, resources.conditions, resources.segmentWriters);
    state =
        new PartitionState(
            resources.clock,
            new TableFactory(folder, resources.memory, resources.rowstoreMemory, resources.limits));
    try {
      if (create) {
        Journal.initialize(resources.disk, directory, state);
      }
      journal = new Journal(resources.disk, directory, folder, state, resources::countLogSync);
    } catch (RuntimeException e) {
      state.close();
      folder.unmapAll();
      throw e;
    }
    readableFrom = state.newestTimestamp();
    buffers = new Buffers(state, resources.options.waitLimit());
    upkeep = new Upkeep(directory, resources, state, gate, journal, () -> primary);
  }

  void start() {
    resources.memory.register(this);
    upkeep.request();
  }

  @Nullable PrimaryRole primary() {
    return primary;
  }

  PrimaryRole requirePrimary() {
    PrimaryRole role = primary;
    if (role == null) {
      throw notPrimary();
    }
    return role;
  }

  @Override
  public LogHistory history() {
    return journal.log().history();
  }

  @Override
  public long readableFrom() {
    return readableFrom;
  }

  @Override
  public boolean isUsable() {
    return state.isUsable();
  }

  @Override
  public void verify() {
    gate.run(() -> {
      folder.hold();
      try {

        for (SegmentName name : folder.inUse()) {
          gate.requireOpen();
          if (!journal.isAwaiting(name)) {
            Segment.verify(resources.disk, name.in(directory));
          }
        }
      } finally {
        folder.release();
      }
    });
  }

  @Override
  public void suspect() {
    folder.suspect();
  }

  @Override
  public boolean takeSuspicion() {
    return folder.takeSuspicion();
  }

  @Override
  public synchronized void lead(long epoch, Followers followers) {
    gate.requireOpen();
    PrimaryRole role = new PrimaryRole(resources, folder, state, journal, followers);
    journal.log().lead(epoch, followers);
    folder.setListener(followers);
    primary = role;
    upkeep.request();
  }

  @Override
  public Set<Long> drain(Duration limit) {
    return requirePrimary().drain(limit);
  }

  @Override
  public synchronized void stepDown() {
    PrimaryRole role = primary;
    if (role != null) {
      primary = null;
      role.stop(LocalReplica::notPrimary);
      journal.log().stopLeading();
      folder.setListener(null);
      role.transactions.close();
      folder.sweep();
    }
  }

  @Override
  public CopySource openSource() {
    return gate.call(() -> {
      // A follower that is promoted again may have applied records that it has yet to write.
      if (primary == null) {
        journal.sync();
      }
      return new CopySource(resources.disk, directory, folder, journal, gate::run);
    });
  }

  @Override
  public CopySink openSink(LongConsumer flush) {
    state.requireUsable();
    CopySink sink =
        new CopySink(
            resources.disk,
            directory,
            folder,
            journal,
            this::afterChange,
            () -> remoteFlush = null);
    remoteFlush = flush;
    return sink;
  }

  @Override
  public void offer(Consumer<Reclaimable> offers) {
    Consumer<Reclaimable> gated =
        offer -> offers.accept(new Reclaimable(offer.bytes(), () -> reclaim(offer)));
    PrimaryRole role = primary;
    if (gate.isOpen() && role == null) {
      buffers.offer(gated, remoteFlush);
    } else if (role != null && role.gate.isOpen()) {
      role.transactions.offer(offer ->
          gated.accept(new Reclaimable(offer.bytes(), () -> role.gate.runIfOpen(offer.reclaim()))));
      buffers.offer(gated, table -> role.gate.runIfOpen(() -> role.flusher.flush(table)));
    }
  }

  /**
   * The writer that does this may belong to any partition, and is not to hear of this one's role.
   */
  private void reclaim(Reclaimable offer) {
    try {
      gate.runIfOpen(offer.reclaim());
    } catch (SqlException e) {
      switch (e.code()) {
        case NOT_PRIMARY, NODE_UNAVAILABLE -> WriteMemory.pause();
        case COMMIT_OUTCOME_UNKNOWN ->
            throw new SqlException(ErrorCode.STORAGE_FAILURE, e.getMessage(), e);
        default -> throw e;
      }
    } finally {
      afterChange();
    }
  }

  void afterChange() {
    folder.sweep();
    upkeep.requestIfDue();
  }

  synchronized void drop() {
    gate.run(() -> DroppedFolders.mark(resources.disk, directory));
    stopWrites();
    release();
    folder.whenUnused(() -> {
      tolerate("deleted", () -> DroppedFolders.delete(resources.disk, directory));
      onGone.run();
    });
  }

  synchronized void close() {
    if (!gate.isOpen()) {
      return;
    }
    stopWrites();
    try {
      if (journal.hasChanges()) {
        tolerate("checkpointed", upkeep::checkpoint);
      }
    } finally {
      release();
      folder.abandon();
      onGone.run();
    }
  }

  private void stopWrites() {
    gate.shut(Gate::closedError);
    Optional.ofNullable(primary).ifPresent(role -> role.stop(Gate::closedError));
    gate.close();
    resources.memory.unregister(this);
  }

  private void release() {
    journal.close();
    Optional.ofNullable(primary).ifPresent(role -> role.transactions.close());
    state.close();
    folder.sweep();
  }

  /** For work whose failure loses nothing. */
  private void tolerate(String what, Runnable work) {
    try {
      work.run();
    } catch (SqlException e) {
      LOGGER.log(Level.WARNING, "{0} could not be {1}: {2}", directory, what, e.getMessage());
    }
  }

  static SqlException notPrimary() {
    return new SqlException(ErrorCode.NOT_PRIMARY, "This copy is not the partition's primary");
  }
}
