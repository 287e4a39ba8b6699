package io.teraleaf.server.session;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** The rows of a query, with an action before the first is sought and one when it is found. */
final class WatchedRows implements BatchStream {
  private final BatchStream rows;
  private @Nullable Runnable beforeFirst;
  private @Nullable Runnable atFirst;

  /** {@code atFirst} also runs if there turn out to be no rows. */
  WatchedRows(BatchStream rows, @Nullable Runnable beforeFirst, Runnable atFirst) {
    this.rows = rows;
    this.beforeFirst = beforeFirst;
    this.atFirst = atFirst;
  }

  @Override
  public @Nullable Batch next() {
    if (beforeFirst != null) {
      beforeFirst.run();
      beforeFirst = null;
    }
    Batch batch = rows.next();
    if (atFirst != null && (batch == null || batch.size() > 0)) {
      atFirst.run();
      atFirst = null;
    }
    return batch;
  }

  @Override
  public void close() {
    rows.close();
  }
}
