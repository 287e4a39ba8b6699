package io.teraleaf.server.write;

import io.teraleaf.cluster.sequence.Sequence;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.IntegerRange;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The AUTO_INCREMENT values of one statement's rows. They are unsigned. For one thread at a time.
 */
final class GeneratedIds {
  /** Rows that all have their ids, and for each whether its id was generated. */
  record Numbered(Batch rows, boolean[] generated) {
    Numbered only(int row) {
      return new Numbered(
          rows.slice(row, 1), new boolean[] {generated.length > 0 && generated[row]});
    }
  }

  private final Sequence sequence;
  private final TableSchema table;
  private final int column;
  private final boolean generatesForZero;
  private final @Nullable ChosenId chosen;

  /** Rows that are known to follow, so that their ids can be consecutive with the present ones. */
  private long rowsToCome;

  private long next;
  private long left;
  private boolean tookChosen;
  private long firstGenerated;
  private long lastWritten;

  GeneratedIds(
      Sequence sequence,
      TableSchema table,
      int column,
      boolean generatesForZero,
      @Nullable ChosenId chosen) {
    this.chosen = chosen;
    this.table = table;
    this.sequence = sequence;
    this.column = column;
    this.generatesForZero = generatesForZero;
  }

  void expect(long rows) {
    rowsToCome = rows;
  }

  /** Gives an id to each row that asks for one, above those of all rows before it. */
  Numbered number(Batch rows) {
    ColumnVector given = rows.column(column);
    rowsToCome = Math.max(0, rowsToCome - rows.size());
    boolean[] generated = new boolean[rows.size()];
    long[] ids = Arrays.copyOf(IntegerRange.lowHalves(given), rows.size());
    int wanted = 0;
    for (int row = 0; row < ids.length; row++) {
      generated[row] = given.isNull(row) || (generatesForZero && ids[row] == 0);
      wanted += generated[row] ? 1 : 0;
    }
    if (wanted == 0) {
      passOver(given, 0, ids.length);
      return new Numbered(rows, generated);
    }
    if (!table.leadsKey(column)) {
      throw SqlException.notSupported(
          "generating values for an AUTO_INCREMENT column that is first in no key");
    }
    int passed = 0;
    for (int row = 0; row < ids.length; row++) {
      if (generated[row]) {
        passOver(given, passed, row);
        passed = row + 1;
        if (left == 0 && chosen != null && !tookChosen) {
          tookChosen = true;
          next = chosen.take();
          left = Long.MAX_VALUE;
        } else if (left == 0) {
          next = sequence.take(wanted + rowsToCome);
          left = wanted + rowsToCome;
        }
        ids[row] = next++;
        left--;
        wanted--;
      }
    }
    passOver(given, passed, ids.length);
    if (tookChosen) {
      sequence.advanceTo(next - 1);
    }
    return new Numbered(withIds(rows, ids), generated);
  }

  /** Moves the counter past the ids that changed rows now have. */
  void passOver(Batch rows) {
    passOver(rows.column(column), 0, rows.size());
  }

  private void passOver(ColumnVector given, int from, int to) {
    long[] ids = IntegerRange.lowHalves(given);
    boolean unsigned = given instanceof WideVector;
    long largest = 0;
    for (int row = from; row < to; row++) {
      if (unsigned ? Long.compareUnsigned(ids[row], largest) > 0 : ids[row] > largest) {
        largest = ids[row];
      }
    }
    if (largest == 0) {
      return;
    }
    sequence.advanceTo(largest);
    if (left > 0 && Long.compareUnsigned(largest, next) >= 0) {
      long skipped = largest - next + 1;
      left = Long.compareUnsigned(skipped, left) >= 0 ? 0 : left - skipped;
      next = largest + 1;
    }
  }

  /**
   * Deals the generated ids again so that the inserted rows get the first ones, as clients expect
   * who count up from the id in the reply. Gives nothing if they have them already.
   */
  Optional<Numbered> closeGaps(Numbered numbered, boolean[] inserted) {
    for (boolean generated : numbered.generated()) {
      if (!generated) {
        return Optional.empty();
      }
    }
    long[] dealt = IntegerRange.lowHalves(numbered.rows().column(column));
    long[] ids = new long[inserted.length];
    int turn = 0;
    for (boolean wasInserted : new boolean[] {true, false}) {
      for (int row = 0; row < ids.length; row++) {
        if (inserted[row] == wasInserted) {
          ids[row] = dealt[turn++];
        }
      }
    }
    return Arrays.equals(ids, 0, ids.length, dealt, 0, ids.length)
        ? Optional.empty()
        : Optional.of(new Numbered(withIds(numbered.rows(), ids), numbered.generated()));
  }

  /** Notes that rows are in the table: all of them, or those that {@code inserted} marks. */
  void noteInserted(Numbered numbered, boolean @Nullable [] inserted) {
    long[] ids = IntegerRange.lowHalves(numbered.rows().column(column));
    for (int row = 0; row < numbered.rows().size(); row++) {
      if (inserted == null || inserted[row]) {
        lastWritten = ids[row];
        if (firstGenerated == 0 && numbered.generated()[row]) {
          firstGenerated = ids[row];
        }
      }
    }
  }

  /** Notes the row that an upsert changed last. */
  void noteChanged(Batch rows, int row) {
    lastWritten = IntegerRange.lowHalves(rows.column(column))[row];
  }

  /** The first generated id of a row that was inserted, or 0. */
  long firstGenerated() {
    return firstGenerated;
  }

  /** The id of the last row that was inserted or changed, or 0. */
  long lastWritten() {
    return lastWritten;
  }

  private Batch withIds(Batch rows, long[] ids) {
    List<ColumnVector> columns = new ArrayList<>(rows.columns());
    columns.set(
        column,
        rows.column(column) instanceof WideVector
            ? new WideVector(new long[ids.length], ids, null, null, ids.length)
            : new LongVector(ids, null, ids.length));
    return new Batch(columns, rows.size());
  }
}
