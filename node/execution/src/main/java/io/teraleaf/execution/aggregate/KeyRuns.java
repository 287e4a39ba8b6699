package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The stretches of neighbouring rows with one key, as sorted input and a join's output have them.
 * Strings count as equal only if they are the same bytes of one array, so a key may have two runs
 * in a row.
 *
 * @param keys one for each run
 */
record KeyRuns(Batch keys, int[] runOfRow) {
  private static final int SAMPLE_ROWS = 48;

  /** Null unless the runs are at most two thirds as many as the rows. */
  static @Nullable KeyRuns find(Batch keys) {
    int rows = keys.size();
    if (keys.columns().isEmpty()
        || rows < SAMPLE_ROWS
        || !areWorthwhile(markStarts(keys, SAMPLE_ROWS))) {
      return null;
    }
    int[] runOfRow = markStarts(keys, rows);
    int[] firstRows = new int[rows];
    int runs = 0;
    for (int row = 0; row < rows; row++) {
      firstRows[runs] = row;
      runs += runOfRow[row];
      runOfRow[row] = runs - 1;
    }
    return 3 * runs > 2 * rows ? null : new KeyRuns(keys.gather(firstRows, runs), runOfRow);
  }

  /** Each row as a run of its own. */
  static KeyRuns ofSingleRows(Batch keys) {
    int[] runOfRow = new int[keys.size()];
    Arrays.setAll(runOfRow, row -> row);
    return new KeyRuns(keys, runOfRow);
  }

  private static boolean areWorthwhile(int[] starts) {
    int runs = 0;
    for (int start : starts) {
      runs += start;
    }
    return 3 * runs <= 2 * starts.length;
  }

  /** One for a row that starts a run, and otherwise zero. */
  private static int[] markStarts(Batch keys, int rows) {
    int[] starts = new int[rows];
    starts[0] = 1;
    for (ColumnVector column : keys.columns()) {
      switch (column) {
        case LongVector longs -> markChanges(longs.values(), starts);
        case BytesVector strings -> {
          markChanges(strings.starts(), starts);
          markChanges(strings.ends(), starts);
        }
        case WideVector wide when wide.huge() == null -> {
          markChanges(wide.low(), starts);
          markChanges(wide.high(), starts);
        }
        case DoubleVector doubles -> {
          for (int row = 1; row < rows; row++) {
            starts[row] |= doubles.values()[row] == doubles.values()[row - 1] ? 0 : 1;
          }
        }
        case WideVector _ -> Arrays.fill(starts, 1);
      }
      boolean[] nulls = column.nulls();
      for (int row = 1; nulls != null && row < rows; row++) {
        starts[row] |= nulls[row] == nulls[row - 1] ? 0 : 1;
      }
    }
    return starts;
  }

  private static void markChanges(long[] values, int[] starts) {
    for (int row = 1; row < starts.length; row++) {
      long difference = values[row] ^ values[row - 1];
      starts[row] |= (int) ((difference | -difference) >>> 63);
    }
  }

  private static void markChanges(int[] values, int[] starts) {
    for (int row = 1; row < starts.length; row++) {
      int difference = values[row] ^ values[row - 1];
      starts[row] |= (difference | -difference) >>> 31;
    }
  }

  /** Gives each row its run's number from this array. Overwrites {@link #runOfRow}. */
  int[] spread(int[] ofRun) {
    for (int row = 0; row < runOfRow.length; row++) {
      runOfRow[row] = ofRun[runOfRow[row]];
    }
    return runOfRow;
  }

  /** One row for each run: its key, and the partials or results of the calls over its rows. */
  Batch aggregate(GroupSchema schema, Batch rows, RowShape shape, boolean partials) {
    States states = new States(schema, keys.size());
    states.add(runOfRow, rows, shape);
    return states.after(keys, 0, partials);
  }
}
