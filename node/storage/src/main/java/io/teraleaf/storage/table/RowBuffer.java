package io.teraleaf.storage.table;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.storage.memory.WriteMemory;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Committed rows in memory, in the order of the log. That is nearly the order of their timestamps,
 * so a reader sees a prefix, which needs no copy, and at most a few commits just after it.
 */
public final class RowBuffer extends Piece {
  private static final int BYTES_PER_COMMIT = Integer.BYTES + 2 * Long.BYTES;

  private final WriteMemory memory;
  private @Nullable BatchBuilder builder;
  private @Nullable Batch built;
  private long rawBytes;
  private long chargedBytes;
  private long retiredNanos;

  private int commits;
  private int[] ends = new int[1];
  private long[] timestamps = new long[1];
  private long[] newestSoFar = new long[1];
  private long oldest = Long.MAX_VALUE;
  private long newest = Long.MIN_VALUE;

  /** The most by which a commit's timestamp is below one that came before it. */
  private long maxLag;

  RowBuffer(long id, List<SqlType> types, WriteMemory memory) {
    super(id);
    this.memory = memory;
    builder = new BatchBuilder(types, 0);
  }

  /** Every row. The batch is a view that later commits do not change. */
  public Batch rows() {
    if (built == null) {
      built = requireNonNull(builder).build();
    }
    return built;
  }

  int rowCount() {
    return requireNonNull(builder).size();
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

  void add(Batch rows, long timestamp) {
    BatchBuilder target = requireNonNull(builder);
    target.append(rows);
    built = null;
    rawBytes += rows.sizeBytes();
    addCommit(target.size(), timestamp);
    recharge();
  }

  private void addCommit(int end, long timestamp) {
    if (commits == ends.length) {
      ends = Arrays.copyOf(ends, 2 * commits);
      timestamps = Arrays.copyOf(timestamps, 2 * commits);
      newestSoFar = Arrays.copyOf(newestSoFar, 2 * commits);
    }
    oldest = Math.min(oldest, timestamp);
    newest = Math.max(newest, timestamp);
    maxLag = Math.max(maxLag, newest - timestamp);
    ends[commits] = end;
    timestamps[commits] = timestamp;
    newestSoFar[commits++] = newest;
  }

  private void recharge() {
    long bytes = requireNonNull(builder).retainedBytes() + (long) ends.length * BYTES_PER_COMMIT;
    if (bytes > chargedBytes) {
      memory.charge(bytes - chargedBytes);
      chargedBytes = bytes;
    }
  }

  /** Whether rows that this timestamp would see have been freed. */
  boolean hasLost(long timestamp) {
    return builder == null && timestamp >= oldest;
  }

  void addVisibleRows(long timestamp, List<Batch> batches) {
    if (timestamp < oldest) {
      return;
    }
    if (timestamp >= newest) {
      batches.add(rows());
      return;
    }
    int firstHidden = firstCommitAfter(timestamp);
    if (firstHidden > 0) {
      batches.add(prefix(rows(), ends[firstHidden - 1]));
    }
    IntStream.Builder late = IntStream.builder();
    for (int commit = firstHidden + 1;
        commit < commits && newestSoFar[commit] - maxLag <= timestamp;
        commit++) {
      if (timestamps[commit] <= timestamp) {
        IntStream.range(ends[commit - 1], ends[commit]).forEach(late);
      }
    }
    int[] lateRows = late.build().toArray();
    if (lateRows.length > 0) {
      batches.add(rows().gather(lateRows, lateRows.length));
    }
  }

  private int firstCommitAfter(long timestamp) {
    int low = 0;
    int high = commits;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (newestSoFar[middle] <= timestamp) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static Batch prefix(Batch rows, int size) {
    return new Batch(rows.columns().stream().map(column -> prefix(column, size)).toList(), size);
  }

  private static ColumnVector prefix(ColumnVector column, int size) {
    return switch (column) {
      case LongVector longs -> new LongVector(longs.values(), longs.nulls(), size);
      case DoubleVector doubles -> new DoubleVector(doubles.values(), doubles.nulls(), size);
      case WideVector wide ->
          new WideVector(wide.high(), wide.low(), wide.huge(), wide.nulls(), size);
      case BytesVector bytes ->
          new BytesVector(bytes.data(), bytes.starts(), bytes.ends(), bytes.nulls(), size);
    };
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
    built = null;
    ends = new int[0];
    timestamps = new long[0];
    newestSoFar = timestamps;
  }

  void write(ByteWriter out) {
    VectorCodec.writeBatch(out, rows());
    out.writeCount(commits);
    for (int commit = 0; commit < commits; commit++) {
      out.writeCount(ends[commit]);
      out.writeLong(timestamps[commit]);
    }
  }

  void read(ByteReader in) {
    Batch rows = VectorCodec.readBatch(in);
    requireNonNull(builder).append(rows);
    rawBytes = rows.sizeBytes();
    for (int left = in.readCount(); left > 0; left--) {
      addCommit(in.readCount(), in.readLong());
    }
    recharge();
  }
}
