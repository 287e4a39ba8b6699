package io.teraleaf.storage.table;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.index.SegmentIndexes;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentWriter;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The segment files of one partition, from their writing to their deletion. */
public final class SegmentFolder {
  private static final System.Logger LOGGER = System.getLogger(SegmentFolder.class.getName());

  /** From here on, ids are each copy's own. */
  private static final long FIRST_UNSHARED_ID = 1L << 39;

  /** Hears of the segments that a record of the log may come to name. Neither method throws. */
  public interface Listener {
    void onWritten(SegmentName segment);

    /** Must not block. */
    void onDeleted(SegmentName segment);
  }

  private final Disk disk;
  private final Path directory;
  private final RowCondition.Compiler conditions;
  private final Semaphore writers;
  private final AtomicLong lastId = new AtomicLong();
  private final AtomicLong lastUnsharedId = new AtomicLong(FIRST_UNSHARED_ID);
  private final AtomicInteger holds = new AtomicInteger();
  private volatile @Nullable Listener listener;
  private final AtomicBoolean suspected = new AtomicBoolean();
  private volatile boolean abandoned;
  private final Set<SegmentFile> files = ConcurrentHashMap.newKeySet();
  private final Queue<SegmentFile> unreferenced = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Runnable> whenUnused = new AtomicReference<>();

  /**
   * @param writers bounds the scratch memory of sorting and encoding, over all partitions
   */
  public SegmentFolder(
      Disk disk, Path directory, RowCondition.Compiler conditions, Semaphore writers) {
    this.conditions = conditions;
    this.disk = disk;
    this.directory = directory;
    this.writers = writers;
  }

  public void suspect() {
    suspected.set(true);
  }

  /** Whether a segment has seemed damaged since the last call. */
  public boolean takeSuspicion() {
    return suspected.getAndSet(false);
  }

  /** Readies the conditions of partial indexes. */
  public RowCondition.Compiler conditions() {
    return conditions;
  }

  public void setListener(@Nullable Listener changed) {
    listener = changed;
  }

  /** Sorts rows by the table's key and writes them as segments of at most the given size. */
  public Run sortAndWrite(TableSchema table, Batch rows, int segmentRows) {
    return sortAndWrite(table, rows, segmentRows, _ -> {});
  }

  /**
   * As above, and tells where the rows have gone.
   *
   * @param permutation called only if the rows were out of order: entry {@code i} is the row that
   *     was written in place {@code i} of the run
   */
  public Run sortAndWrite(
      TableSchema table, Batch rows, int segmentRows, Consumer<int[]> permutation) {
    List<SegmentFile> written = new ArrayList<>();
    writers.acquireUninterruptibly();
    try {
      Batch sorted = rows;
      RowOrder order = table.order();
      if (!isSorted(order, rows)) {
        int[] places = order.permutation(rows);
        sorted = rows.gather(places, rows.size());
        permutation.accept(places);
      }
      for (int from = 0; from < sorted.size(); from += segmentRows) {
        written.add(write(table, sorted.slice(from, Math.min(segmentRows, sorted.size() - from))));
      }
      return new Run(written);
    } catch (RuntimeException | Error e) {
      new Run(written).discard();
      sweep();
      throw e;
    } finally {
      writers.release();
    }
  }

  private static boolean isSorted(RowOrder order, Batch rows) {
    for (int row = 1; row < rows.size() && !order.keys().isEmpty(); row++) {
      if (order.compare(rows, row - 1, rows, row) > 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Writes rows in the order given, and their index pieces. The name is durable only after {@link
   * #syncNames()}.
   */
  public SegmentFile write(TableSchema table, Batch rows) {
    SegmentFile file = writeSegment(table, rows, lastId.incrementAndGet());
    try {
      Optional.ofNullable(listener).ifPresent(told -> told.onWritten(file.name()));
      file.indexes().buildFrom(file.openFor(table), table, rows);
      return file;
    } catch (RuntimeException | Error e) {
      file.discard();
      sweep();
      throw e;
    }
  }

  /** Writes a segment without pieces that only this copy's checkpoints will name. */
  public SegmentFile writeUnshared(TableSchema table, Batch rows) {
    return writeSegment(table, rows, lastUnsharedId.incrementAndGet());
  }

  private SegmentFile writeSegment(TableSchema table, Batch rows, long id) {
    Path path = pathOf(new SegmentName(table.id(), id));
    try {
      List<SqlType> types = table.types();
      SegmentWriter.write(disk, path, id, types, rows);
      long rawBytes = rows.sizeBytes();
      Segment segment = Segment.open(disk, path, id, types);
      return track(
          new SegmentFile.Description(table.id(), id, rows.size(), rawBytes, segment.sizeBytes()),
          segment);
    } catch (RuntimeException | Error e) {
      delete(path);
      throw e;
    }
  }

  public void syncNames() {
    disk.syncDirectory(directory);
  }

  /** Takes on a file that a checkpoint or a record names. */
  public SegmentFile adopt(SegmentFile.Description description) {
    noteUsed(description.id());
    return track(description, null);
  }

  /** No record of the log has named a segment above this. */
  public long lastSharedId() {
    return lastId.get();
  }

  /** Later segments get higher ids. */
  public void noteUsed(long id) {
    (id < FIRST_UNSHARED_ID ? lastId : lastUnsharedId).accumulateAndGet(id, Math::max);
  }

  /** The segments that something refers to. */
  public List<SegmentName> inUse() {
    return files.stream()
        .filter(SegmentFile::isReferenced)
        .map(SegmentFile::name)
        .sorted(Comparator.comparingLong(SegmentName::id))
        .toList();
  }

  /** The segments that have been written or adopted, and not swept. */
  public Set<SegmentName> known() {
    return files.stream().map(SegmentFile::name).collect(Collectors.toSet());
  }

  /** Whether a file of that name is going to be deleted after its last reader. */
  public boolean isDoomed(SegmentName name) {
    return files.stream().anyMatch(file -> file.isDiscarded() && file.name().equals(name));
  }

  /** No file is deleted until {@link #release}. */
  public void hold() {
    holds.incrementAndGet();
  }

  public void release() {
    holds.decrementAndGet();
    sweep();
  }

  /**
   * Ends recovery: deletes the segments and index pieces that nothing refers to, and warns of
   * missing segments.
   */
  public void deleteOrphans() {
    sweep();
    Map<SegmentName, SegmentFile> known = new HashMap<>();
    files.forEach(file -> known.put(file.name(), file));
    Set<SegmentName> expected = new HashSet<>(known.keySet());
    for (Path path : disk.list(directory)) {
      SegmentName name = SegmentName.of(path).orElse(null);
      SegmentName.Piece piece = SegmentName.Piece.of(path).orElse(null);
      if (name != null && !expected.remove(name)) {
        noteUsed(name.id());
        delete(path);
      } else if (piece != null) {
        SegmentFile owner = known.get(piece.segment());
        if (owner == null) {
          delete(path);
        } else {
          owner.indexes().adopt(piece.indexId(), piece.layer());
        }
      }
    }
    expected.forEach(name -> LOGGER.log(Level.ERROR, "Segment {0} is missing", pathOf(name)));
  }

  /** Unmaps and deletes what has been released. This is slow, so call it with no lock held. */
  public void sweep() {
    for (SegmentFile file = unreferenced.poll(); file != null; file = unreferenced.poll()) {
      if (holds.get() > 0) {
        unreferenced.add(file);
        if (holds.get() > 0) {
          return;
        }
        continue;
      }
      boolean deleting = file.isDiscarded() && !abandoned;
      file.unmap(deleting);
      if (deleting) {
        delete(file.path());
        Listener told = listener;
        if (told != null) {
          told.onDeleted(file.name());
        }
      }
      files.remove(file);
    }
    if (whenUnused.get() != null && files.isEmpty()) {
      Runnable action = whenUnused.getAndSet(null);
      if (action != null) {
        action.run();
      }
    }
  }

  /** Ends a recovery that has failed: unmaps what it opened, and deletes nothing. */
  public void unmapAll() {
    files.forEach(file -> file.unmap(false));
  }

  /** The folder may be opened again from now on, so what readers let go of is left in it. */
  public void abandon() {
    abandoned = true;
  }

  /** Runs an action once every file has been released and swept, which may be at once. */
  public void whenUnused(Runnable action) {
    whenUnused.set(action);
    sweep();
  }

  Path pathOf(SegmentName name) {
    return name.in(directory);
  }

  SegmentIndexes newIndexes(SegmentName segment) {
    return new SegmentIndexes(
        disk,
        (indexId, layer) -> new SegmentName.Piece(segment, indexId, layer).in(directory),
        conditions,
        writers);
  }

  Segment open(SegmentFile.Description description, List<SqlType> types) {
    Path path = pathOf(new SegmentName(description.tableId(), description.id()));
    Segment segment = Segment.open(disk, path, description.id(), types);
    int rows = segment.rowCount();
    long bytes = segment.sizeBytes();
    if (rows != description.rows() || bytes != description.fileBytes()) {
      segment.close();
      throw SqlException.corruptFile(
          path,
          "it should have %d rows in %d bytes but has %d in %d"
              .formatted(description.rows(), description.fileBytes(), rows, bytes));
    }
    return segment;
  }

  void unreferenced(SegmentFile file) {
    unreferenced.add(file);
  }

  private SegmentFile track(SegmentFile.Description description, @Nullable Segment segment) {
    SegmentFile file = new SegmentFile(this, description, segment);
    files.add(file);
    return file;
  }

  private void delete(Path path) {
    try {
      disk.delete(path);
    } catch (SqlException e) {
      LOGGER.log(Level.WARNING, "An unused file stays until the next start: {0}", e.getMessage());
    }
  }
}
