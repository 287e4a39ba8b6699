package io.teraleaf.server.session;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.program.Step;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/** The cursors that one run of a procedure has open. */
final class OpenCursors {
  private final IdentityHashMap<Step.Cursor, Cursor> cursors = new IdentityHashMap<>(0);

  void open(Step.Cursor cursor, Supplier<Cursor> query) {
    if (cursors.containsKey(cursor)) {
      throw new SqlException(ErrorCode.CURSOR_ALREADY_OPEN, "Cursor is already open");
    }
    cursors.put(cursor, query.get());
  }

  /** Passes over those that are not open. */
  void closeAll(List<Step.Cursor> declared) {
    declared.stream().filter(cursors::containsKey).forEach(this::close);
  }

  void fetch(Step.Fetch fetch, Frame frame, Warnings warnings) {
    Cursor cursor = opened(fetch.cursor());
    if (cursor.width() != fetch.targets().size()) {
      throw new SqlException(ErrorCode.WRONG_FETCH_COUNT, "Incorrect number of FETCH variables");
    }
    List<Literal> row = cursor.next();
    if (row == null) {
      throw new SqlException(ErrorCode.NO_DATA, Cursor.NO_DATA);
    }
    for (int column = 0; column < row.size(); column++) {
      frame.set(fetch.targets().get(column), row.get(column), warnings);
    }
  }

  void close(Step.Cursor cursor) {
    opened(cursor).close();
    cursors.remove(cursor);
  }

  private Cursor opened(Step.Cursor cursor) {
    Cursor open = cursors.get(cursor);
    if (open == null) {
      throw new SqlException(ErrorCode.CURSOR_NOT_OPEN, "Cursor is not open");
    }
    return open;
  }
}
