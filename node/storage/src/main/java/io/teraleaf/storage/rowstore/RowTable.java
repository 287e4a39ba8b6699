package io.teraleaf.storage.rowstore;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Positions;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The committed rows of a rowstore table in one partition.
 *
 * <p>Readers take no lock. The lock here lets an index be built between the owner's changes.
 *
 * <p>If a file cannot be loaded, the table refuses readers and writers with that error but goes on
 * following the log, since the next record may drop it or the file may be put back.
 *
 * <pre>
 * image = newest timestamp, next serial, the rows of a {@link RowImage}, deferred deletes
 * </pre>
 */
public final class RowTable implements TableStore {
  /** The rows that one release may purge beyond those deleted since the last, to keep it short. */
  private static final int PURGE_EFFORT = 1 << 15;

  private static final int MIN_VERSIONS_TO_PRUNE = 64;

  private final SegmentFolder folder;
  private final TableLimits limits;
  private final TableMemory memory;
  private final SavedFiles files = new SavedFiles();
  private final ReentrantLock lock = new ReentrantLock(true);
  private final List<RowVersion> versions = new ArrayList<>();

  /** Deletes while the table is damaged, whose rows may be in the file that it lacks. */
  private final RowSet deferredDeletes = new RowSet();

  private volatile TableSchema schema;
  private RowHeap heap;
  private RowIndexes indexes = RowIndexes.NONE;
  private long nextSerial;
  private long newestTimestamp = Long.MIN_VALUE;
  private long restoredAt = Long.MIN_VALUE;
  private long releasedBefore = Long.MIN_VALUE;
  private long recentDeletes;
  private boolean reclaimDue;
  private int versionsToPrune = MIN_VERSIONS_TO_PRUNE;
  private @Nullable SqlException damage;

  public RowTable(
      TableSchema schema, SegmentFolder folder, MemoryBudget memory, TableLimits limits) {
    this.schema = schema;

    this.folder = folder;
    this.limits = limits;
    this.memory = new TableMemory(memory);
    this.heap = new RowHeap(new RowFormat(schema));
    redefine(schema);
  }

  /** Restores what an image has written. It has no versions from before its newest change. */
  public static RowTable read(
      TableSchema schema,
      ByteReader in,
      SegmentFolder folder,
      MemoryBudget memory,
      TableLimits limits) {
    RowTable table = new RowTable(schema, folder, memory, limits);
    table.restoredAt = in.readLong();
    table.newestTimestamp = table.restoredAt;
    table.nextSerial = in.readLongCount();
    RowImage.read(
        in,
        folder,
        file -> table.load(file, Long.MIN_VALUE),
        (rows, serials) -> table.add(rows, serials, Long.MIN_VALUE));
    table.delete(RowSet.read(in), table.restoredAt);
    return table;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public void redefine(TableSchema changed) {
    change(() -> {
      RowFormat format = new RowFormat(changed);
      if (!format.isLike(heap.format())) {
        heap.switchTo(format);
      }
      indexes = indexes.redefined(schema, changed, heap, conditions(), nextSerial, newestTimestamp);
      schema = changed;
    });
  }

  @Override
  public void requireRoom(long rawBytes) {
    change(() -> {
      requireUndamaged();
      if (rawBytes > 0 && !memory.hasRoomFor(rawBytes)) {
        reclaim(Long.MAX_VALUE);
        memory.resize(bytes());
        if (!memory.hasRoomFor(rawBytes)) {
          throw memory.full(schema, rawBytes);
        }
      }
    });
  }

  @Override
  public void addRows(Batch rows, long timestamp) {
    change(() -> {
      for (int from = 0; from < rows.size(); from += Page.MAX_ROWS) {
        long[] serials = new long[Math.min(Page.MAX_ROWS, rows.size() - from)];
        Arrays.setAll(serials, row -> nextSerial + row);
        add(rows.slice(from, serials.length), serials, timestamp);
        nextSerial += serials.length;
      }
      note(timestamp);
    });
  }

  /** The run's files become the saved copy of its rows, so no checkpoint writes them again. */
  @Override
  public void addRun(Run run, RowSet dead, long timestamp) {
    change(() -> {
      for (SegmentFile file : run.files()) {
        Positions unwanted = new Positions();
        Optional.ofNullable(dead.in(Addresses.ofSegment(file)))
            .ifPresent(some -> some.forEach(unwanted::add));
        long first = nextSerial;
        nextSerial += file.description().rows();
        load(new SavedFile(file, first, nextSerial, unwanted), timestamp);
      }
      note(timestamp);
    });
  }

  @Override
  public void delete(RowSet rows, long timestamp) {
    change(() -> {
      rows.forEach(address -> {
        if (heap.delete(Serials.ofAddress(address), timestamp)) {
          recentDeletes++;
        }
      });
      if (damage != null) {
        rows.forEach(deferredDeletes::add);
      }
      note(timestamp);
    });
  }

  @Override
  public void releaseBefore(long timestamp) {
    change(() -> {
      releasedBefore = Math.max(releasedBefore, timestamp);
      reclaim(PURGE_EFFORT + recentDeletes);
      recentDeletes = 0;
    });
  }

  @Override
  public TableVersion at(long timestamp) {
    lock.lock();
    try {
      requireUndamaged();
      if (timestamp < Math.max(restoredAt, heap.oldestReadable())) {
        throw new SqlException(
            ErrorCode.SNAPSHOT_TOO_OLD,
            "The version of table '%s.%s' that this transaction reads is no longer kept; try restarting transaction"
                .formatted(schema.database(), schema.name()));
      }
      if (versions.size() >= versionsToPrune) {
        versions.removeIf(RowVersion::isClosed);
        versionsToPrune = Math.max(MIN_VERSIONS_TO_PRUNE, 2 * versions.size());
      }
      RowVersion version =
          new RowVersion(
              this, snapshot(timestamp), indexes.all(), heap.liveRows() + heap.deadRows());
      versions.add(version);
      return version;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public TableStats stats() {
    return locked(() ->
        new TableStats(
            0, 0, 0, 0, heap.liveRows(), heap.bytes(), heap.deadRows(), indexes.bytes()));
  }

  @Override
  public Image capture() {
    return locked(() -> {
      long timestamp = newestTimestamp;
      Snapshot latest = snapshot(timestamp);
      RowImage rows = new RowImage(schema, latest, folder, files, limits);
      RowSet deferred = deferredDeletes.copy();
      return new Image() {
        @Override
        public void write(ByteWriter out) {
          out.writeLong(timestamp);
          out.writeLongCount(latest.endSerial());
          rows.write(out);
          deferred.write(out);
        }

        @Override
        public void finish(boolean durable) {
          rows.finish(durable);
        }
      };
    });
  }

  @Override
  public void drop() {
    files.end(Run::discard);
    close();
  }

  @Override
  public void close() {
    change(() -> {
      files.end(Run::release);
      heap = new RowHeap(heap.format());
      indexes = RowIndexes.NONE;
      versions.clear();
    });
  }

  /** Does a step of the index work that no statement is going to; whether there was any. */
  public boolean indexSomeRows() {
    for (IndexSchema definition : schema.indexes()) {
      if (definition.isBuiltInBackground()
          && locked(() -> indexes.find(definition.id()))
              .filter(index -> !index.isComplete())
              .isPresent()) {
        fill(definition.id());
        return true;
      }
    }
    return false;
  }

  RowCondition.Compiler conditions() {
    return folder.conditions();
  }

  long indexBytes() {
    return locked(() -> indexes.bytes());
  }

  private void fill(long indexId) {
    change(() -> indexes.find(indexId).ifPresent(index -> index.fill(heap.format(), heap.pages())));
  }

  /**
   * Brings an index up to its target, a few rows at a time; null if the table has no such index.
   */
  @Nullable RowIndex build(long indexId, Runnable beforeEachStep) {
    while (true) {
      Optional<RowIndex> found = locked(() -> indexes.find(indexId));
      if (found.isEmpty() || found.get().isComplete()) {
        return found.orElse(null);
      }
      beforeEachStep.run();
      fill(indexId);
    }
  }

  private void add(Batch written, long[] serials, long timestamp) {
    Batch rows = schema.stored().padded(written);
    heap.add(rows, serials, timestamp);
    indexes.add(rows, serials);
    memory.grow(bytes(), rows.sizeBytes());
  }

  private void load(SavedFile file, long timestamp) {
    files.add(file);
    try {
      file.load(schema, (rows, serials) -> add(rows, serials, timestamp));
    } catch (SqlException e) {
      file.file().markDamaged();
      damage = damage == null ? e : damage;
    }
  }

  private void reclaim(long effort) {
    versions.removeIf(RowVersion::isClosed);
    if (!reclaimDue) {
      return;
    }
    long horizon =
        versions.stream().mapToLong(RowVersion::timestamp).reduce(releasedBefore, Math::min);
    boolean finished = heap.reclaim(horizon, effort, indexes::remove);
    reclaimDue = !finished || horizon < newestTimestamp;
  }

  /**
   * {@link TableVersion#LATEST} becomes a timestamp, so that it holds back purges like any other.
   */
  private Snapshot snapshot(long timestamp) {
    return new Snapshot(
        heap.format(), heap.pages(), nextSerial, Math.min(timestamp, newestTimestamp));
  }

  private void note(long timestamp) {
    newestTimestamp = Math.max(newestTimestamp, timestamp);
    reclaimDue = true;
  }

  private void requireUndamaged() {
    if (damage != null) {
      throw new SqlException(damage.code(), damage.getMessage(), damage);
    }
  }

  private long bytes() {
    return heap.bytes() + indexes.bytes();
  }

  private void change(Runnable action) {
    lock.lock();
    try {
      action.run();
      memory.resize(bytes());
    } finally {
      lock.unlock();
    }
  }

  private <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }
}
