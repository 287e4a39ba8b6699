package io.teraleaf.execution.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.kernels.Selections;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.table.SegmentRows;
import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the codes of deleted rows, encoded as their columns are. A kernel that counts a whole
 * morsel runs over the copy too, and the difference is the answer. Picking those codes out takes
 * longer than the fastest kernels do, so a copy is kept until more of its segment's rows are
 * deleted. Safe for use by many threads.
 */
final class DeletedCodes {
  private static final long MAX_BYTES = 64 << 20;
  private static final int ENTRY_BYTES = 512;

  /** Otherwise the copies for segments that merges have replaced would stay until it is full. */
  private static final Duration MAX_IDLE = Duration.ofMinutes(2);

  /** With more than one row in this many deleted, masking them is as fast as subtracting. */
  private static final int MAX_SHARE = 8;

  /** The column is named by where its codes are mapped, which keeps nothing of it alive. */
  private record Place(long codesAddress, int from) {}

  private sealed interface Copy {
    int sizeBytes();
  }

  private record Packed(PackedInts codes) implements Copy {
    @Override
    public int sizeBytes() {
      return PackedInts.sizeBytes(codes.count(), codes.width());
    }
  }

  private record Runs(int[] lengths) implements Copy {
    @Override
    public int sizeBytes() {
      return Integer.BYTES * lengths.length;
    }
  }

  private record Entry(
      WeakReference<CodedData> column, WeakReference<long[]> deleted, int rows, Copy copy) {}

  private final Cache<Place, Entry> entries =
      Caffeine.newBuilder()
          .expireAfterAccess(MAX_IDLE)
          .maximumWeight(MAX_BYTES)
          .weigher((Place _, Entry entry) -> ENTRY_BYTES + entry.copy.sizeBytes())
          .executor(Runnable::run)
          .build();

  static boolean areFew(SegmentRows rows) {
    return rows.deletedCount() <= rows.segment().rowCount() / MAX_SHARE;
  }

  /**
   * For a column without runs; null if no row is deleted. The memory is freed once the result
   * cannot be reached.
   */
  @Nullable PackedInts codes(Morsel.Stored morsel, CodedData column) {
    return copy(morsel, column) instanceof Packed(PackedInts codes) && codes.count() > 0
        ? codes
        : null;
  }

  /** The deleted rows in each of the morsel's runs, from its first on; null if there are none. */
  int @Nullable [] runLengths(Morsel.Stored morsel, CodedData column) {
    return copy(morsel, column) instanceof Runs(int[] lengths) ? lengths : null;
  }

  private @Nullable Copy copy(Morsel.Stored morsel, CodedData column) {
    long[] deleted = morsel.source().deleted();
    if (deleted == null) {
      return null;
    }
    Place place = new Place(column.codes().memory().address(), morsel.from());
    Entry known = entries.getIfPresent(place);
    if (known != null
        && known.column.refersTo(column)
        && known.deleted.refersTo(deleted)
        && known.rows == morsel.rows()) {
      return known.copy;
    }
    int end = morsel.from() + morsel.rows();
    Copy copy =
        column.hasRuns()
            ? pickRuns(column, deleted, morsel.from(), end)
            : pickCodes(column, deleted, morsel.from(), end);
    entries.put(
        place,
        new Entry(new WeakReference<>(column), new WeakReference<>(deleted), morsel.rows(), copy));
    return copy;
  }

  private static Copy pickCodes(CodedData column, long[] deleted, int from, int end) {
    int[] rows = Selections.list(deleted, from, end);
    int[] codes = new int[rows.length];
    column.seekCodes(rows, rows.length, codes);
    return new Packed(
        PackedInts.allocate(Arena.ofAuto(), codes, codes.length, column.codes().width()));
  }

  private static Copy pickRuns(CodedData column, long[] deleted, int from, int end) {
    int first = column.runOf(from);
    int[] lengths = new int[column.runOf(end - 1) + 1 - first];
    for (int run = 0, start = from; run < lengths.length; run++) {
      int runEnd = Math.min(end, column.runEnd(first + run));
      lengths[run] = Selections.count(deleted, start, runEnd);
      start = runEnd;
    }
    return new Runs(lengths);
  }
}
