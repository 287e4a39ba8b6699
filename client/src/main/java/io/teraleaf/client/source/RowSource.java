package io.teraleaf.client.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over a file. */
public interface RowSource extends Closeable {
  int MAX_COLUMNS = 4096;
  int MAX_ROW_CHARACTERS = 64 << 20;

  /** The columns' names, empty where there is none. In JSON Lines they grow as rows are read. */
  List<String> names();

  /** The SQL type that the file's own schema gives a column. */
  default @Nullable String declaredType(int column) {
    return null;
  }

  /** Null at the end. */
  @Nullable Row next() throws IOException;

  /** How much has been read, from 0 to 1. */
  double progress();
}
