package io.teraleaf.storage.columnstore;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.Positions;
import io.teraleaf.storage.table.TableVersion;
import org.jspecify.annotations.Nullable;

/**
 * A piece as readers use it, without its table's lock.
 *
 * @param commits for a buffer, the timestamp of each row
 */
record PieceView(
    Container rows, Deletions deletions, long @Nullable [] commits, long newestCommit) {

  boolean shows(int position, long timestamp) {
    return position < rows.size()
        && (commits == null || commits[position] <= timestamp)
        && !deletions.hides(position, timestamp);
  }

  void collect(
      TableSchema table,
      @Nullable Seek seek,
      long timestamp,
      @Nullable Positions hidden,
      TableVersion.Sink sink) {
    rows.collect(
        table,
        seek,
        new Container.Visibility() {
          @Override
          public boolean shows(int position) {
            return PieceView.this.shows(position, timestamp)
                && (hidden == null || !hidden.contains(position));
          }

          @Override
          public long @Nullable [] hiddenBits() {
            return hiddenAt(timestamp, hidden);
          }

          @Override
          public int count(long[] bits) {
            return deletions.countOf(bits);
          }
        },
        sink);
  }

  private long @Nullable [] hiddenAt(long timestamp, @Nullable Positions hidden) {
    long[] deleted = deletions.at(timestamp, rows.size());
    long[] later = timestamp < newestCommit ? commits : null;
    if (hidden == null && later == null) {
      return deleted;
    }
    long[] all = Bits.with(deleted, rows.size(), hidden);
    for (int row = 0; later != null && row < rows.size(); row++) {
      if (later[row] > timestamp) {
        Bits.set(all, row);
      }
    }
    return all;
  }
}
