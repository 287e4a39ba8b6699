package io.teraleaf.execution.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.kernels.Selections;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.table.SegmentRows;
import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the codes of deleted rows, packed as their columns are. A kernel that counts a whole
 * morsel runs over the copy too, and the difference is the answer. Picking those codes out takes
 * longer than the fastest kernels do, so a copy is kept until more of its segment's rows are
 * deleted. Safe for use by many threads.
 */
final class DeletedCodes {
  private static final long MAX_BYTES = 64 << 20;
  private static final int ENTRY_BYTES = 512;

  /** With more than one row in this many deleted, masking them is as fast as subtracting. */
  private static final int MAX_SHARE = 8;

  /** The column is named by where its codes are mapped, which keeps nothing of it alive. */
  private record Place(long codesAddress, int from) {}

  private record Copy(
      WeakReference<CodedData> column, WeakReference<long[]> deleted, int rows, PackedInts codes) {
    boolean isOf(CodedData someColumn, long[] someDeleted) {
      return column.refersTo(someColumn) && deleted.refersTo(someDeleted);
    }
  }

  private final Cache<Place, Copy> copies =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .weigher((Place _, Copy copy) -> ENTRY_BYTES + (int) copy.codes.memory().byteSize())
          .executor(Runnable::run)
          .build();

  static boolean areFew(SegmentRows rows) {
    return rows.deletedCount() <= rows.segment().rowCount() / MAX_SHARE;
  }

  /** Null if the morsel has no deleted row. The copy is freed once it cannot be reached. */
  @Nullable PackedInts of(Morsel.Stored morsel, CodedData column) {
    long[] deleted = morsel.source().deleted();
    if (deleted == null) {
      return null;
    }
    Place place = new Place(column.codes().memory().address(), morsel.from());
    Copy copy = copies.getIfPresent(place);
    if (copy == null || !copy.isOf(column, deleted) || copy.rows != morsel.rows()) {
      copy =
          new Copy(
              new WeakReference<>(column),
              new WeakReference<>(deleted),
              morsel.rows(),
              pick(morsel, column, deleted));
      copies.put(place, copy);
    }
    return copy.codes.count() == 0 ? null : copy.codes;
  }

  private static PackedInts pick(Morsel.Stored morsel, CodedData data, long[] deleted) {
    int[] rows = Selections.list(deleted, morsel.from(), morsel.from() + morsel.rows());
    int[] codes = new int[rows.length];
    data.seekCodes(rows, rows.length, codes);
    return PackedInts.allocate(Arena.ofAuto(), codes, codes.length, data.codes().width());
  }
}
