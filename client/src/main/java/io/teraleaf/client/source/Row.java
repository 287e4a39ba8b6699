package io.teraleaf.client.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file.
 *
 * @param line where it starts, as an editor counts; in Parquet, the row's number
 * @param cells null for NULL, as are those beyond the end
 * @param fault why it cannot be loaded, whatever the table
 */
public record Row(long line, List<@Nullable Cell> cells, @Nullable String fault) {
  public @Nullable Cell cell(int column) {
    return column < cells.size() ? cells.get(column) : null;
  }
}
