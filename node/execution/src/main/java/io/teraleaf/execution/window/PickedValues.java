package io.teraleaf.execution.window;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import java.util.function.Function;

/** The functions that give the value of one other row. */
final class PickedValues implements Calculation {
  static final int NO_DEFAULT = -1;
  private static final long NO_ROW = -1;

  private final Cursor source;
  private final Layout layout;
  private final int defaultColumn;
  private final Function<Extents, long[]> choice;

  /** The choice gives a position for each row. Where there is none, the default column counts. */
  PickedValues(Cursor source, Layout layout, int defaultColumn, Function<Extents, long[]> choice) {
    this.source = source;
    this.layout = layout;
    this.defaultColumn = defaultColumn;
    this.choice = choice;
  }

  /** The row so many after the current one in its partition. */
  static Function<Extents, long[]> atDistance(long rows) {
    return page -> {
      long[] positions = new long[page.size()];
      for (int row = 0; row < positions.length; row++) {
        long position = page.first() + row + rows;
        boolean exists =
            position >= page.partitionStarts()[row] && position < page.partitionEnds()[row];
        positions[row] = exists ? position : NO_ROW;
      }
      return positions;
    };
  }

  /** The frame's row of this index from 0, or with an index of -1 its last. */
  static Function<Extents, long[]> inFrame(Edge start, Edge end, long index) {
    return page -> {
      long[] starts = start.positions(page);
      long[] ends = end.positions(page);
      long[] positions = new long[page.size()];
      for (int row = 0; row < positions.length; row++) {
        long position = (index < 0 ? ends[row] : starts[row]) + index;
        positions[row] = position >= starts[row] && position < ends[row] ? position : NO_ROW;
      }
      return positions;
    };
  }

  /** A value that many rows pick is copied once, since it may be a long string. */
  @Override
  public ColumnVector compute(Extents page) {
    long[] positions = choice.apply(page);
    VectorBuilder values = new VectorBuilder(layout, positions.length);
    int[] places = new int[positions.length];
    for (int row = 0; row < positions.length; row++) {
      if (positions[row] == NO_ROW && defaultColumn != NO_DEFAULT) {
        values.append(page.rows().column(defaultColumn), row);
      } else if (positions[row] == NO_ROW) {
        values.appendNull();
      } else if (row == 0 || positions[row] != positions[row - 1]) {
        int index = source.seek(positions[row]);
        values.append(source.values(), index);
      }
      places[row] = values.size() - 1;
    }
    return values.size() == places.length
        ? values.build()
        : values.build().gather(places, places.length);
  }
}
