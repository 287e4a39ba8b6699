package io.teraleaf.storage.table;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Draws each row of a version with one probability. The draws are independent, so that equal values
 * meet in a sample as often in a sorted column as in any other.
 */
public final class RowSampler implements TableVersion.Sink {
  /** Values may be long, so the size is checked after every so many rows. */
  private static final int ROWS_AT_ONCE = 64;

  /** Drawing stops early once the sample takes {@code maxBytes}. */
  public record Request(List<Integer> columns, double rate, long maxBytes) {}

  private final Request request;
  private final Arrangement arrangement;
  private final BatchBuilder sample;
  private final SplittableRandom random;

  /** The next row to draw, counted from the start of the rows that come next. */
  private long next;

  private RowSampler(Request request, List<SqlType> types, Arrangement arrangement, long seed) {
    this.arrangement = arrangement;
    this.request = request;
    sample = new BatchBuilder(types, 0);
    random = new SplittableRandom(seed);
    next = gap();
  }

  /** A null version has no rows. */
  public static Batch draw(
      TableSchema table,
      Arrangement arrangement,
      @Nullable TableVersion version,
      Request request,
      long seed) {
    RowSampler sampler = new RowSampler(request, table.typesOf(request.columns), arrangement, seed);
    if (version != null) {
      version.collect(null, new RowSet(), sampler);
    }
    return sampler.sample.build();
  }

  @Override
  public void add(SegmentRows stored) {
    SegmentRows rows = arrangement.of(stored);
    int[] picked = rows.picked();
    long[] deleted = rows.deleted();
    int size = picked == null ? rows.segment().rowCount() : picked.length;
    int[] drawn = new int[ROWS_AT_ONCE];
    while (next < size && hasRoom()) {
      int count = 0;
      for (; count < drawn.length && next < size; next += 1 + gap()) {
        int row = picked == null ? (int) next : picked[(int) next];
        if (deleted == null || (deleted[row >>> 6] >>> row & 1) == 0) {
          drawn[count++] = row;
        }
      }
      if (count > 0) {
        sample.append(rows.segment().seek(request.columns, drawn, count));
      }
    }
    next -= size;
  }

  @Override
  public void add(MemoryRows stored) {
    MemoryRows rows = arrangement.of(stored);
    while (next < rows.slots() && hasRoom()) {
      int count = request.rate < 1 ? 1 : Math.min(ROWS_AT_ONCE, rows.slots() - (int) next);
      sample.append(rows.read(request.columns, (int) next, count));
      next += count + gap();
    }
    next -= rows.slots();
  }

  private boolean hasRoom() {
    return sample.retainedBytes() < request.maxBytes;
  }

  /** The rows that lose their draw before one wins. */
  private long gap() {
    return request.rate < 1
        ? (long) (Math.log1p(-random.nextDouble()) / Math.log1p(-request.rate))
        : 0;
  }
}
