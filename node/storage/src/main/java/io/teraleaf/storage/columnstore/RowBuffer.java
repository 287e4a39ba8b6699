package io.teraleaf.storage.columnstore;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.index.BatchIndex;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.BatchIndexes;
import io.teraleaf.storage.table.Container;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Committed rows in memory, in the order of the log, each with its timestamp. */
final class RowBuffer extends Piece {
  private final long id;
  private final WriteMemory memory;
  private @Nullable BatchBuilder builder;
  private BatchIndexes indexes = new BatchIndexes();
  private @Nullable PieceView view;
  private long[] commits = {};
  private int size;
  private long rawBytes;
  private long chargedBytes;
  private long retiredNanos;
  private long oldest = Long.MAX_VALUE;
  private long newest = Long.MIN_VALUE;

  RowBuffer(long id, List<SqlType> types, long[] deleted, WriteMemory memory) {
    super(deleted);
    this.id = id;
    this.memory = memory;
    builder = new BatchBuilder(types, 0);
  }

  @Override
  long id() {
    return id;
  }

  @Override
  PieceView view() {
    if (view == null) {
      view = new PieceView(new Container.InMemory(id, rows(), indexes), deletions, commits, newest);
    }
    return view;
  }

  /** Later commits do not change the batch. */
  Batch rows() {
    return requireNonNull(builder).build();
  }

  @Override
  int size() {
    return size;
  }

  long rawBytes() {
    return rawBytes;
  }

  long chargedBytes() {
    return chargedBytes;
  }

  long retiredNanos() {
    return retiredNanos;
  }

  long oldestCommit() {
    return oldest;
  }

  @Override
  long newestCommit() {
    return newest;
  }

  /** Whether its rows have been let go of. */
  boolean isFreed() {
    return builder == null;
  }

  void add(Batch rows, long timestamp, int indexCount) {
    BatchBuilder target = requireNonNull(builder);
    target.append(rows);
    view = null;
    if (target.size() > commits.length) {
      commits = Arrays.copyOf(commits, Math.max(target.size(), 2 * size));
    }
    Arrays.fill(commits, size, target.size(), timestamp);
    size = target.size();
    rawBytes += rows.sizeBytes();
    oldest = Math.min(oldest, timestamp);
    newest = Math.max(newest, timestamp);
    recharge(indexCount);
  }

  /** Gives its rows the columns that the table has gained. Earlier views stay as they are. */
  void extendTo(TableSchema table) {
    Batch rows = table.stored().padded(rows());
    builder = new BatchBuilder(table.types(), size);
    builder.append(rows);
    view = null;
    rawBytes = rows.sizeBytes();
    recharge(table.indexes().size());
  }

  private void recharge(int indexCount) {
    long bytes =
        requireNonNull(builder).retainedBytes()
            + (long) commits.length * (Long.BYTES + indexCount * BatchIndex.BYTES_PER_ROW);
    if (bytes > chargedBytes) {
      memory.charge(bytes - chargedBytes);
      chargedBytes = bytes;
    }
  }

  @Override
  void retire(long timestamp) {
    super.retire(timestamp);
    retiredNanos = System.nanoTime();
  }

  /** Safe to call twice, as a retired buffer may be freed early when memory is short. */
  @Override
  void free() {
    memory.release(chargedBytes);
    chargedBytes = 0;
    builder = null;
    view = null;
    indexes = new BatchIndexes();
    commits = new long[0];
  }
}
