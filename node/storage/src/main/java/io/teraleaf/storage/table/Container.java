package io.teraleaf.storage.table;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.index.Candidates;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import java.util.Arrays;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Rows at consecutive addresses, whoever may see them. Safe for many threads. */
public sealed interface Container {
  /** Which of a container's rows one reader sees. */
  interface Visibility {
    boolean shows(int position);

    /** A word for every 64 rows, with a bit for each hidden one; null if none is. */
    long @Nullable [] hiddenBits();

    default int count(long[] hidden) {
      return Bits.count(hidden);
    }
  }

  /** See {@link Addresses#container}. */
  long id();

  int size();

  /** Gives the visible rows, or with a seek at least those in its ranges. */
  void collect(TableSchema table, @Nullable Seek seek, Visibility visible, TableVersion.Sink sink);

  void match(TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches);

  /** Reads all columns at ascending positions. */
  Batch read(TableSchema table, int[] positions);

  /** A segment, to which the user holds a reference. */
  record InFile(SegmentFile file) implements Container {
    @Override
    public long id() {
      return Addresses.ofSegment(file);
    }

    @Override
    public int size() {
      return file.description().rows();
    }

    @Override
    public void collect(
        TableSchema table, @Nullable Seek seek, Visibility visible, TableVersion.Sink sink) {
      long first = Addresses.of(id(), 0);
      Candidates candidates = seek == null ? Candidates.ALL : file.find(table, seek);
      int[] found = candidates.picked();
      if (found == null) {
        long[] hidden = Bits.union(visible.hiddenBits(), candidates.ruledOut(), size());
        int count = hidden == null ? 0 : visible.count(hidden);
        if (count < size()) {
          sink.add(
              new SegmentRows(file.openFor(table), first, count == 0 ? null : hidden, count, null));
        }
        return;
      }
      int[] picked = keepShown(found, visible);
      if (picked.length == 0) {
        sink.skipSegments(1);
      } else {
        sink.add(
            new SegmentRows(file.openFor(table), first, null, 0, picked, candidates.vouched()));
      }
    }

    @Override
    public void match(TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches) {
      file.match(table, index, keys, matches);
    }

    @Override
    public Batch read(TableSchema table, int[] positions) {
      return file.openFor(table).seek(positions, positions.length);
    }
  }

  /**
   * Rows in memory, which share their indexes with the longer views that come later. Those of a
   * transaction in doubt may lack the table's newest columns.
   */
  record InMemory(long id, Batch rows, BatchIndexes indexes) implements Container {
    @Override
    public int size() {
      return rows.size();
    }

    @Override
    public void collect(
        TableSchema table, @Nullable Seek seek, Visibility visible, TableVersion.Sink sink) {
      Batch whole = table.stored().padded(rows);
      int[] shown;
      if (seek != null && !seek.isForAllKeys()) {
        shown = keepShown(indexes.on(table, seek.columns()).find(whole, seek.ranges()), visible);
      } else {
        long[] hidden = visible.hiddenBits();
        shown = hidden == null ? null : Bits.clearPositions(hidden, 0, size());
      }
      if (shown == null ? size() > 0 : shown.length > 0) {
        sink.add(new BatchRows(whole, Addresses.of(id, 0), shown));
      }
    }

    @Override
    public void match(TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches) {
      indexes
          .on(table, keys.among(index.columns()))
          .match(table.stored().padded(rows), keys, matches);
    }

    @Override
    public Batch read(TableSchema table, int[] positions) {
      return table.stored().padded(rows.gather(positions, positions.length));
    }
  }

  /** Reads the rows at some addresses, in the order given. */
  static Batch read(
      TableSchema table, long[] addresses, int count, LongFunction<Container> containers) {
    if (count == 1) {
      return containers
          .apply(Addresses.container(addresses[0]))
          .read(table, new int[] {Addresses.position(addresses[0])});
    }
    long[] sorted = Arrays.stream(addresses, 0, count).sorted().distinct().toArray();
    BatchBuilder rows = new BatchBuilder(table.types(), sorted.length);
    for (int from = 0, to; from < sorted.length; from = to) {
      long container = Addresses.container(sorted[from]);
      to = from + 1;
      while (to < sorted.length && Addresses.container(sorted[to]) == container) {
        to++;
      }
      int[] positions = Arrays.stream(sorted, from, to).mapToInt(Addresses::position).toArray();
      rows.append(containers.apply(container).read(table, positions));
    }
    int[] order = new int[count];
    Arrays.setAll(order, row -> Arrays.binarySearch(sorted, addresses[row]));
    return rows.build().gather(order, count);
  }

  private static int[] keepShown(int[] positions, Visibility visible) {
    if (positions.length == 0) {
      return positions;
    }
    int[] kept = new int[positions.length];
    int count = 0;
    for (int position : positions) {
      if (visible.shows(position)) {
        kept[count++] = position;
      }
    }
    return count == kept.length ? kept : Arrays.copyOf(kept, count);
  }
}
