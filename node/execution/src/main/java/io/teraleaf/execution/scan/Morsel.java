package io.teraleaf.execution.scan;

import static java.util.Objects.requireNonNull;

import io.teraleaf.kernels.Selections;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.SegmentRows;
import java.util.List;

/** A piece of a scan that one thread does at once. */
public sealed interface Morsel {
  int partition();

  int from();

  int rows();

  /** The conditions that the segment's bounds did not settle. */
  List<ScanCondition> conditions();

  /** Some of the same source's rows. */
  Morsel part(int from, int rows);

  /** The work that one of its rows takes, compared with a row that is read in sequence. */
  default int rowCost() {
    return 1;
  }

  sealed interface InSegment extends Morsel {
    SegmentRows source();

    default Segment segment() {
      return source().segment();
    }
  }

  /** Consecutive rows of a segment, starting at a whole block. Some may be deleted. */
  record Stored(
      SegmentRows source, int partition, int from, int rows, List<ScanCondition> conditions)
      implements InSegment {
    @Override
    public Stored part(int newFrom, int newRows) {
      return new Stored(source, partition, newFrom, newRows, conditions);
    }

    /** How many of its rows are not deleted. */
    int visibleCount() {
      long[] deleted = source.deleted();
      if (deleted == null) {
        return rows;
      }
      return rows == segment().rowCount()
          ? source.visibleCount()
          : rows - Selections.count(deleted, from, from + rows);
    }
  }

  /** A range of the list of a segment's rows that a seek has picked. */
  record Picked(
      SegmentRows source, int partition, int from, int rows, List<ScanCondition> conditions)
      implements InSegment {
    static final int ROW_COST = 16;

    @Override
    public Picked part(int newFrom, int newRows) {
      return new Picked(source, partition, newFrom, newRows, conditions);
    }

    @Override
    public int rowCost() {
      return ROW_COST;
    }

    int[] picked() {
      return requireNonNull(source.picked());
    }
  }

  /** A range of the slots of rows that are in memory. */
  record Buffered(
      MemoryRows source, int partition, int from, int rows, List<ScanCondition> conditions)
      implements Morsel {
    @Override
    public Buffered part(int newFrom, int newRows) {
      return new Buffered(source, partition, newFrom, newRows, conditions);
    }
  }
}
