package io.teraleaf.execution.scan;

import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.storage.segment.CodedData;
import java.lang.ref.Reference;

/** Counts over all the codes of a morsel at once, and takes its deleted rows back out. */
final class MorselCounts {
  private final DeletedCodes deletedCodes;
  private final Kernels kernels;

  MorselCounts(DeletedCodes deletedCodes, Kernels kernels) {
    this.deletedCodes = deletedCodes;
    this.kernels = kernels;
  }

  static boolean canCount(Morsel.Stored morsel, CodedData column) {
    return column.hasRuns() || DeletedCodes.areFew(morsel.source());
  }

  /** For a column without runs. */
  int inRange(Morsel.Stored morsel, CodedData column, int low, int high) {
    int count = kernels.countRange(column.codes(), morsel.from(), morsel.rows(), low, high);
    PackedInts deleted = deletedCodes.codes(morsel, column);
    try {
      return deleted == null
          ? count
          : count - kernels.countRange(deleted, 0, deleted.count(), low, high);
    } finally {
      Reference.reachabilityFence(deleted);
    }
  }

  /** As {@link Kernels#countByCode}. */
  void byCode(Morsel.Stored morsel, CodedData key, int[] counts, int[] scratch) {
    if (key.hasRuns()) {
      byRun(morsel, key, counts);
      return;
    }
    PackedInts deleted = deletedCodes.codes(morsel, key);
    if (deleted != null) {
      negate(counts);
      try {
        kernels.countByCode(deleted, 0, deleted.count(), counts, scratch);
      } finally {
        Reference.reachabilityFence(deleted);
      }
      negate(counts);
    }
    kernels.countByCode(key.codes(), morsel.from(), morsel.rows(), counts, scratch);
  }

  private static void negate(int[] counts) {
    for (int code = 0; code < counts.length; code++) {
      counts[code] = -counts[code];
    }
  }

  private void byRun(Morsel.Stored morsel, CodedData key, int[] counts) {
    int[] deleted = deletedCodes.runLengths(morsel, key);
    int first = key.runOf(morsel.from());
    int end = morsel.from() + morsel.rows();
    for (int start = morsel.from(), run = first; start < end; run++) {
      int runEnd = Math.min(end, key.runEnd(run));
      counts[key.codes().get(run)] += runEnd - start - (deleted == null ? 0 : deleted[run - first]);
      start = runEnd;
    }
  }
}
