package io.teraleaf.storage.table;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.storage.index.Candidates;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.index.SegmentIndexes;
import io.teraleaf.storage.segment.Segment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A counted reference to a segment, which is mapped on first use. It starts with one reference.
 * When the last is released, the next {@link SegmentFolder#sweep()} unmaps it, and deletes it if it
 * was discarded.
 */
public final class SegmentFile {
  /**
   * What the log and the checkpoint say of a segment.
   *
   * @param rawBytes the size of its rows in memory
   */
  public record Description(long tableId, long id, int rows, long rawBytes, long fileBytes) {}

  private final SegmentFolder folder;
  private final Description description;
  private final SegmentIndexes indexes;
  private final AtomicInteger references = new AtomicInteger(1);
  private volatile @Nullable Segment segment;
  private volatile boolean discarded;
  private volatile boolean damaged;

  SegmentFile(SegmentFolder folder, Description description, @Nullable Segment segment) {
    this.folder = folder;
    this.description = description;
    this.segment = segment;
    indexes = folder.newIndexes(name());
  }

  public Description description() {
    return description;
  }

  public SegmentName name() {
    return new SegmentName(description.tableId(), description.id());
  }

  public Path path() {
    return folder.pathOf(name());
  }

  /** The caller must hold a reference for as long as it uses the segment. */
  public Segment open(List<SqlType> types) {
    Segment known = segment;
    return known != null ? known : map(types);
  }

  /** As {@link #open(List)}, with the columns that the table has gained since it was written. */
  public Segment openFor(TableSchema table) {
    Segment known = segment;
    return (known != null ? known : map(table.types())).as(table.stored());
  }

  private synchronized Segment map(List<SqlType> types) {
    Segment known = segment;
    if (known == null) {
      known = folder.open(description, types);
      segment = known;
    }
    return known;
  }

  /** It builds no index. The caller must hold a reference. */
  public Candidates find(TableSchema table, Seek seek) {
    return indexes.find(openFor(table), table, seek);
  }

  /** Reports every row that equals a key, first building the index's piece if it is missing. */
  public void match(TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches) {
    indexes.match(openFor(table), table, index, keys, matches);
  }

  /** Whether it has a piece of each index that needs one, and no others. Quick once it is true. */
  public boolean isIndexedFor(TableSchema table) {
    return indexes.areCompleteFor(() -> openFor(table), table);
  }

  /** Builds the pieces that are missing, and deletes those of indexes that have been dropped. */
  public void indexFor(TableSchema table) {
    indexes.complete(() -> openFor(table), table);
  }

  /** Gives one index exactly the rows of its target. */
  public void buildIndex(TableSchema table, IndexSchema index) {
    indexes.bringUp(() -> openFor(table), table, index);
  }

  public void rebuildIndex(TableSchema table, IndexSchema index) {
    indexes.rebuild(openFor(table), table, index);
  }

  public IndexCoverage coverage(TableSchema table, IndexSchema index, long @Nullable [] deleted) {
    return indexes.coverage(openFor(table), table, index, deleted);
  }

  /** See {@link SegmentIndexes#noteCommitted}. */
  public void noteCommitted(TableSchema table) {
    indexes.noteCommitted(table);
  }

  /** The caller must hold a reference. */
  public List<SegmentDescription.Column> describeColumns(TableSchema table) {
    return openFor(table).columns().stream()
        .map(column ->
            new SegmentDescription.Column(
                column.encoding(),
                column.sizeBytes(),
                column.plainBytes(),
                column.nullCount(),
                column.min(),
                column.max()))
        .toList();
  }

  /** The size of its index pieces. */
  public long indexBytes() {
    return indexes.sizeBytes();
  }

  SegmentIndexes indexes() {
    return indexes;
  }

  /** Whether a merge has found it unreadable. */
  public boolean isDamaged() {
    return damaged;
  }

  public void markDamaged() {
    damaged = true;
    folder.suspect();
  }

  void retain() {
    if (references.getAndIncrement() <= 0) {
      throw new IllegalStateException(path() + " has been released");
    }
  }

  void release() {
    if (references.decrementAndGet() == 0) {
      folder.unreferenced(this);
    }
  }

  void discard() {
    discarded = true;
    release();
  }

  boolean isReferenced() {
    return references.get() > 0;
  }

  boolean isDiscarded() {
    return discarded;
  }

  void unmap(boolean deletePieces) {
    indexes.close(deletePieces);
    Segment known = segment;
    if (known != null) {
      known.close();
    }
  }
}
