package io.teraleaf.execution.join;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.query.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Build rows in memory, as one thread has collected them, with room kept for their table. */
final class HeldRows {
  /** What an index may take for a row, beyond the room of the second copy that is then gone. */
  private static final int INDEX_BYTES_PER_ROW = 32;

  /** A table this small is worth the last of a budget. */
  private static final int SMALL_BYTES = 64 << 10;

  private static final int MIN_UNCOPIED_ROWS = 128;
  private static final int MIN_PARALLEL_ROWS = 65_536;

  /** These keep a table below 2^28 rows, and its strings within what one vector holds. */
  private static final long MAX_BYTES = 10L << 30;

  private static final long MAX_BYTES_WITH_STRINGS = 2L * VectorBuilder.MAX_DATA_BYTES;

  private final List<SqlType> types;
  private final MemoryBudget memory;

  private final List<Batch> pieces = new ArrayList<>();
  private @Nullable BatchBuilder open;
  private long chargedBytes;

  /** {@code memory} is from {@link #budgetFor}, and shared by all that make one table. */
  HeldRows(List<SqlType> types, MemoryBudget memory) {
    this.types = types;
    this.memory = memory;
  }

  static MemoryBudget budgetFor(List<SqlType> types, MemoryBudget parent) {
    return parent.child("a join's table", hasStrings(types) ? MAX_BYTES_WITH_STRINGS : MAX_BYTES);
  }

  private static boolean hasStrings(List<SqlType> types) {
    for (SqlType type : types) {
      if (type.layout() == Layout.BYTES) {
        return true;
      }
    }
    return false;
  }

  /** False if there is no room. */
  boolean tryAdd(Batch batch) {
    long bytes = 2 * batch.sizeBytes() + (long) INDEX_BYTES_PER_ROW * batch.size();
    if (!memory.tryGrow(bytes)
        && !(memory.usedBytes() + bytes <= SMALL_BYTES && memory.tryReserve(bytes))) {
      return false;
    }
    chargedBytes += bytes;
    hold(batch);
    return true;
  }

  /** Fails if there is no room. */
  void add(Batch batch) {
    long bytes = batch.sizeBytes();
    memory.reserve(bytes);
    chargedBytes += bytes;
    hold(batch);
  }

  /** Strings are copied only if they are a view of much more. So a dictionary's stay shared. */
  private void hold(Batch batch) {
    if ((batch.size() >= MIN_UNCOPIED_ROWS || (pieces.isEmpty() && open == null))
        && isCompact(batch)) {
      seal();
      pieces.add(batch);
      return;
    }
    open = open == null ? new BatchBuilder(types, batch.size()) : open;
    open.append(batch);
    if (open.size() >= Batch.TARGET_ROWS / 2 || open.retainedBytes() > 16 * SMALL_BYTES) {
      seal();
    }
  }

  private static boolean isCompact(Batch batch) {
    for (ColumnVector column : batch.columns()) {
      if (column instanceof BytesVector strings && strings.data().length > strings.sizeBytes()) {
        return false;
      }
    }
    return true;
  }

  private void seal() {
    if (open != null) {
      pieces.add(open.build());
      open = null;
    }
  }

  /** Gives up the rows and their charge. */
  List<Batch> take() {
    seal();
    List<Batch> taken = new ArrayList<>(pieces);
    pieces.clear();
    memory.release(chargedBytes);
    chargedBytes = 0;
    return taken;
  }

  /** Makes one batch of the rows of several holders, and charges their budget for just that. */
  static Batch join(List<HeldRows> holders, Workers workers) {
    HeldRows first = holders.getFirst();
    List<Batch> pieces = new ArrayList<>();
    int rows = 0;
    for (HeldRows holder : holders) {
      holder.seal();
      pieces.addAll(holder.pieces);
      holder.pieces.clear();
    }
    for (Batch piece : pieces) {
      rows += piece.size();
    }
    Batch all = pieces.size() == 1 ? pieces.getFirst() : first.concat(pieces, rows, workers);
    long bytes = 0;
    for (ColumnVector column : all.columns()) {
      bytes +=
          column instanceof BytesVector strings
              ? strings.data().length + 2L * Integer.BYTES * rows
              : column.sizeBytes();
    }
    first.memory.resize(bytes);
    return all;
  }

  private Batch concat(List<Batch> all, int rows, Workers workers) {
    ColumnVector[] columns = new ColumnVector[types.size()];
    IntConsumer copy = column -> columns[column] = concat(all, column, rows);
    if (rows < MIN_PARALLEL_ROWS || columns.length == 0) {
      IntStream.range(0, columns.length).forEach(copy);
    } else {
      workers.forEach(columns.length, copy);
    }
    return new Batch(List.of(columns), rows);
  }

  private ColumnVector concat(List<Batch> all, int column, int rows) {
    Layout layout = types.get(column).layout();
    if (layout == Layout.BYTES) {
      return BytesVector.concat(
          all.stream().map(piece -> (BytesVector) piece.column(column)).toList(), rows);
    }
    VectorBuilder values = new VectorBuilder(layout, rows);
    all.forEach(piece -> values.appendAll(piece.column(column)));
    return values.build();
  }
}
