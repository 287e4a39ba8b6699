package io.teraleaf.execution.join;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the pairs of a probe batch and build rows that have equal keys, some at a time. */
final class Pairs {
  int[] probeRows = {};
  int[] buildRows = {};
  int count;

  /** For each probe row, the next build row to try. */
  int[] candidates = {};

  private long[] scratch = {};
  private Batch probe = Batch.ONE_EMPTY_ROW;
  private Batch build = probe;
  private int @Nullable [] next;
  private int probeRow = probe.size();

  /** Whether the pairs are known to be the probe rows, each once and in order. */
  private boolean whole;

  /** Finds each row's first candidate. */
  void start(Batch batch, JoinTable.Lookup lookup) {
    probe = batch;
    build = lookup.rows();
    next = lookup.index().next();
    probeRow = 0;
    int size = batch.size();
    if (candidates.length < size) {
      candidates = new int[size];
      scratch = new long[size];
    }
    long most = next == null ? size : (long) size * build.size();
    int room = Math.clamp(most, 1, Batch.TARGET_ROWS);
    if (probeRows.length < room) {
      probeRows = new int[room];
      buildRows = new int[room];
    }
    lookup.index().find(batch.select(lookup.probeKeys()), scratch, candidates);
  }

  boolean hasMore() {
    return probeRow < probe.size();
  }

  /** Lists as many as there is room for, in the order of the probe rows. */
  void listMore() {
    int[] pending = candidates;
    int[] left = probeRows;
    int[] right = buildRows;
    int[] links = next;
    int size = probe.size();
    int row = probeRow;
    int listed = 0;
    if (links == null) {
      for (int end = Math.min(size, row + left.length); row < end; row++) {
        left[listed] = row;
        right[listed] = pending[row];
        listed += ~pending[row] >>> 31;
      }
    } else {
      for (; row < size && listed < left.length; row++) {
        if (pending[row] != KeyIndex.NONE) {
          listed = listChain(links, row, listed, left.length);
          if (pending[row] != KeyIndex.NONE) {
            break;
          }
        }
      }
    }
    probeRow = row;
    count = listed;
    whole = links == null && listed == size;
  }

  /** Lists a row's next candidates, at least one, from place {@code from} up to {@code to}. */
  private int listChain(int[] links, int row, int from, int to) {
    int match = candidates[row];
    int listed = from;
    do {
      probeRows[listed] = row;
      buildRows[listed++] = match;
      match = links[match];
    } while (match != KeyIndex.END && listed < to);
    candidates[row] = match == KeyIndex.END ? KeyIndex.NONE : match;
    return listed;
  }

  /**
   * Lists up to {@code each} candidates of the given rows, all of which have one, as far as there
   * is room.
   */
  void listSome(int[] rows, int rowCount, int each) {
    int listed = 0;
    for (int i = 0; i < rowCount && listed < probeRows.length; i++) {
      if (next == null) {
        probeRows[listed] = rows[i];
        buildRows[listed++] = candidates[rows[i]];
        candidates[rows[i]] = KeyIndex.NONE;
      } else {
        listed = listChain(next, rows[i], listed, Math.min(probeRows.length, listed + each));
      }
    }
    count = listed;
    whole = false;
  }

  /** Keeps the pairs at these ascending places. */
  void keep(int[] places, int kept) {
    if (kept == count) {
      return;
    }
    for (int pair = 0; pair < kept; pair++) {
      probeRows[pair] = probeRows[places[pair]];
      buildRows[pair] = buildRows[places[pair]];
    }
    count = kept;
    whole = false;
  }

  /** Drops the pairs whose build row already has this verdict. */
  void dropSettled(byte[] buildVerdicts, byte verdict) {
    int kept = 0;
    for (int pair = 0; pair < count; pair++) {
      probeRows[kept] = probeRows[pair];
      buildRows[kept] = buildRows[pair];
      kept += (buildVerdicts[buildRows[pair]] - verdict) >>> 31;
    }
    whole &= kept == count;
    count = kept;
  }

  /** Some of the probe's columns followed by the build's, for each pair. */
  Batch values(List<Integer> columns) {
    int probeWidth = probe.columns().size();
    List<ColumnVector> vectors = new ArrayList<>(columns.size());
    for (int column : columns) {
      if (column >= probeWidth) {
        vectors.add(build.column(column - probeWidth).gather(buildRows, count));
      } else {
        vectors.add(whole ? probe.column(column) : probe.column(column).gather(probeRows, count));
      }
    }
    return new Batch(vectors, count);
  }
}
