package io.teraleaf.storage.index;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.storage.segment.Segment;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sound pieces of one index in one segment, which stay mapped until this is closed. */
record Layers(Segment segment, List<IndexPiece> pieces) implements AutoCloseable {
  /** The rows that they have between them. */
  Cover cover() {
    Cover cover = Cover.none(segment.rowCount());
    for (IndexPiece piece : pieces) {
      cover = cover.plus(piece.cover());
    }
    return cover;
  }

  /** The one piece that has all rows, if there is such. */
  @Nullable IndexPiece whole() {
    for (IndexPiece piece : pieces) {
      if (piece.cover().isAll()) {
        return piece;
      }
    }
    return null;
  }

  /** The positions that they have in some ranges, ascending; null where a scan is better. */
  int @Nullable [] find(TableSchema table, Seek seek) {
    if (pieces.size() == 1) {
      return find(table, seek, pieces.getFirst());
    }
    IntArrayList all = new IntArrayList();
    for (IndexPiece piece : pieces) {
      int[] found = find(table, seek, piece);
      if (found == null || all.size() + found.length > SegmentSearch.limitFor(segment.rowCount())) {
        return null;
      }
      all.addElements(all.size(), found);
    }
    return SortedKeys.ascending(all);
  }

  /** Without a piece, the sort key is searched. */
  int @Nullable [] find(TableSchema table, Seek seek, @Nullable IndexPiece piece) {
    List<Integer> columns = seek.columns();
    SqlType[] types = new SqlType[columns.size()];
    for (int part = 0; part < types.length; part++) {
      types[part] = segment.column(columns.get(part)).type();
    }
    return new SegmentSearch(segment, columns, List.of(types), table.sortKey(), piece)
        .find(seek.ranges());
  }

  @Override
  public void close() {
    for (IndexPiece piece : pieces) {
      piece.release();
    }
  }
}
