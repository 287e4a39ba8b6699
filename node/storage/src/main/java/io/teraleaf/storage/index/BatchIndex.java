package io.teraleaf.storage.index;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index over rows in memory that only grow at their end. It catches up when it is asked, so rows
 * that nobody seeks cost nothing. Safe for many threads, which may pass older, shorter views.
 */
public final class BatchIndex {
  /** The most memory that an index takes for each row, which its owner charges in advance. */
  public static final int BYTES_PER_ROW = 24;

  /** Up to this many rows are compared one by one. */
  private static final int FEW_ROWS = 16;

  /** From this many keys on, a walk along ascending rows beats hashing them. */
  private static final int MIN_WALKED_KEYS = 64;

  private final TableSchema table;
  private final List<Integer> columns;
  private @Nullable KeyChains chains;
  private volatile @Nullable SortedRuns runs;
  private final Ascents ascents = new Ascents();

  public BatchIndex(TableSchema table, List<Integer> columns) {
    this.table = table;
    this.columns = columns;
  }

  /** The positions of the rows in any of the ranges, ascending and each once. */
  public int[] find(Batch rows, List<KeyRange> ranges) {
    IntArrayList found = new IntArrayList();
    for (KeyRange range : ranges) {
      if (rows.size() <= FEW_ROWS) {
        findByComparing(rows, 0, range, found);
      } else if (range.equal().size() == columns.size()) {
        findKey(rows, range.equal(), found);
      } else {
        SortedRuns sorted = runsFor(rows);
        sorted.find(range, rows.size(), found);
        findByComparing(rows, sorted.keys().size(), range, found);
      }
    }
    return SortedKeys.ascending(found);
  }

  /** Reports every row that equals a key, in any order. */
  public void match(Batch rows, Keys keys, Keys.Matches matches) {
    if (rows.size() == 0 || keys.size() == 0) {
      return;
    }
    if (rows.size() <= FEW_ROWS && keys.size() <= FEW_ROWS) {
      matchByComparing(keysOf(rows), keys, matches);
    } else if (keys.size() < MIN_WALKED_KEYS
        || !keys.areAscending()
        || !ascents.match(keysOf(rows), keys, matches)) {
      matchUnordered(rows, keys, matches);
    }
  }

  private void matchUnordered(Batch rows, Keys keys, Keys.Matches matches) {
    if (keys.size() / 4 > rows.size()) {
      keys.matchEach(keysOf(rows), 0, matches);
    } else {
      matchByHashing(rows, keys, matches);
    }
  }

  private void findByComparing(Batch rows, int from, KeyRange range, IntArrayList found) {
    for (int row = from; row < rows.size(); row++) {
      if (range.contains(table, columns, rows, row)) {
        found.add(row);
      }
    }
  }

  private void findKey(Batch rows, List<Value> key, IntArrayList found) {
    int row;
    int[] earlier;
    synchronized (this) {
      KeyChains known = chainsFor(rows);
      row = known.newest(key);
      earlier = known.earlier();
    }
    for (; row != KeyChains.NONE; row = earlier[row]) {
      if (row < rows.size()) {
        found.add(row);
      }
    }
  }

  private static void matchByComparing(Batch rowKeys, Keys keys, Keys.Matches matches) {
    for (int key = 0; key < keys.size(); key++) {
      for (int row = 0; row < rowKeys.size() && !keys.hasNull(key); row++) {
        if (KeyComparison.compare(keys.types(), rowKeys, row, keys.values(), key) == 0) {
          matches.accept(key, row);
        }
      }
    }
  }

  private void matchByHashing(Batch rows, Keys keys, Keys.Matches matches) {
    long[] hashes = keys.hashes();
    int[] newest = new int[keys.size()];
    int[] earlier;
    synchronized (this) {
      KeyChains known = chainsFor(rows);
      for (int key = 0; key < newest.length; key++) {
        newest[key] = known.newest(hashes[key], keys.values(), key);
      }
      earlier = known.earlier();
    }
    for (int key = 0; key < newest.length; key++) {
      for (int row = newest[key]; row != KeyChains.NONE; row = earlier[row]) {
        if (row < rows.size()) {
          matches.accept(key, row);
        }
      }
    }
  }

  private KeyChains chainsFor(Batch rows) {
    if (chains == null) {
      chains = new KeyChains(table.typesOf(columns));
    }
    if (chains.size() < rows.size()) {
      chains.extend(keysOf(rows));
    }
    return chains;
  }

  /** Runs that hold all but a few of the last rows. */
  private SortedRuns runsFor(Batch rows) {
    SortedRuns known = runs;
    if (known != null && rows.size() - known.keys().size() <= FEW_ROWS) {
      return known;
    }
    synchronized (this) {
      known = runs;
      if (known == null) {
        known = SortedRuns.empty(table.typesOf(columns));
      }
      if (known.keys().size() < rows.size()) {
        known = known.extendedTo(keysOf(rows));
        runs = known;
      }
      return known;
    }
  }

  private Batch keysOf(Batch rows) {
    ColumnVector[] chosen = new ColumnVector[columns.size()];
    for (int part = 0; part < chosen.length; part++) {
      chosen[part] = rows.column(columns.get(part));
    }
    return new Batch(List.of(chosen), rows.size());
  }
}
