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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The segment files of one partition, from their writing to their deletion. */
public final class SegmentFolder {
  private static final System.Logger LOGGER = System.getLogger(SegmentFolder.class.getName());
  private static final Pattern NAME = Pattern.compile("\\d+-(\\d{10,18})\\.segment");

  private static final Pattern PIECE_NAME =
      Pattern.compile("(\\d+-\\d{10,18})\\.(\\d{1,18})(?:-(\\d{1,4}))?\\.index");

  private final Disk disk;
  private final Path directory;
  private final RowCondition.Compiler conditions;
  private final Semaphore writers;
  private final AtomicLong lastId = new AtomicLong();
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

  /** Readies the conditions of partial indexes. */
  public RowCondition.Compiler conditions() {
    return conditions;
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
    SegmentFile file = writeSegment(table, rows);
    try {
      file.indexes().buildFrom(file.openFor(table), table, rows);
      return file;
    } catch (RuntimeException | Error e) {
      file.discard();
      sweep();
      throw e;
    }
  }

  private SegmentFile writeSegment(TableSchema table, Batch rows) {
    long id = lastId.incrementAndGet();
    Path path = pathOf(table.id(), id);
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

  /** Takes on a file that recovery has read of. */
  public SegmentFile adopt(SegmentFile.Description description) {
    lastId.accumulateAndGet(description.id(), Math::max);
    return track(description, null);
  }

  /**
   * Ends recovery: deletes the segments and index pieces that nothing refers to, and warns of
   * missing segments.
   */
  public void deleteOrphans() {
    sweep();
    Map<Path, SegmentFile> known = new HashMap<>();
    files.forEach(file -> known.put(file.path(), file));
    Set<Path> expected = new HashSet<>(known.keySet());
    for (Path path : disk.list(directory)) {
      Matcher name = NAME.matcher(String.valueOf(path.getFileName()));
      Matcher piece = PIECE_NAME.matcher(String.valueOf(path.getFileName()));
      if (name.matches() && !expected.remove(path)) {
        lastId.accumulateAndGet(Long.parseLong(name.group(1)), Math::max);
        delete(path);
      } else if (piece.matches()) {
        SegmentFile owner = known.get(directory.resolve(piece.group(1) + ".segment"));
        if (owner == null) {
          delete(path);
        } else {
          owner
              .indexes()
              .adopt(
                  Long.parseLong(piece.group(2)),
                  piece.group(3) == null ? 0 : Integer.parseInt(piece.group(3)));
        }
      }
    }
    expected.forEach(path -> LOGGER.log(Level.ERROR, "Segment {0} is missing", path));
  }

  /** Unmaps and deletes what has been released. This is slow, so call it with no lock held. */
  public void sweep() {
    for (SegmentFile file = unreferenced.poll(); file != null; file = unreferenced.poll()) {
      file.unmap();
      if (file.isDiscarded()) {
        delete(file.path());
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
  public void abandon() {
    files.forEach(SegmentFile::unmap);
  }

  /** Runs an action once every file has been released and swept, which may be at once. */
  public void whenUnused(Runnable action) {
    whenUnused.set(action);
    sweep();
  }

  Path pathOf(long tableId, long id) {
    return directory.resolve(String.format(Locale.ROOT, "%d-%010d.segment", tableId, id));
  }

  SegmentIndexes newIndexes(SegmentFile.Description segment) {
    return new SegmentIndexes(
        disk,
        (indexId, layer) ->
            directory.resolve(
                String.format(
                    Locale.ROOT,
                    "%d-%010d.%d%s.index",
                    segment.tableId(),
                    segment.id(),
                    indexId,
                    layer == 0 ? "" : "-" + layer)),
        conditions,
        writers);
  }

  Segment open(SegmentFile.Description description, List<SqlType> types) {
    Path path = pathOf(description.tableId(), description.id());
    if (!disk.exists(path)) {
      throw SqlException.corruptFile(path, "it is missing");
    }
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
