package io.teraleaf.server.session;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.sql.expression.Expression.Literal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of an open cursor, which are those of the moment when it was opened. */
final class Cursor implements AutoCloseable {
  static final String NO_DATA = "No data - zero rows fetched, selected, or processed";

  private final BatchStream rows;
  private final List<SqlType> types;
  private @Nullable Batch batch;
  private int position;

  Cursor(BatchStream rows, List<SqlType> types) {
    this.rows = rows;
    this.types = types;
  }

  int width() {
    return types.size();
  }

  /** Null after the last row. */
  @Nullable List<Literal> next() {
    while (batch == null || position == batch.size()) {
      batch = rows.next();
      position = 0;
      if (batch == null) {
        return null;
      }
    }
    return typed(batch.row(position++), types);
  }

  static List<Literal> typed(List<Value> row, List<SqlType> types) {
    List<Literal> literals = new ArrayList<>(row.size());
    for (Value value : row) {
      literals.add(new Literal(value, types.get(literals.size())));
    }
    return literals;
  }

  @Override
  public void close() {
    rows.close();
  }
}
