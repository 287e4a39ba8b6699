package io.teraleaf.client.plan;

import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.source.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of a file become rows of a table.
 *
 * @param positions for each converter, the place of its cell in a row
 * @param notes what was decided without being told
 */
public record FilePlan(
    DataFile file, long rows, int[] positions, List<Converter> converters, List<String> notes) {
  /** Fills {@code values} with one for each converter. */
  public void convert(Row row, byte[] @Nullable [] values) throws BadValue {
    if (row.fault() != null) {
      throw new BadValue(row.fault());
    }
    for (int i = 0; i < positions.length; i++) {
      values[i] = converters.get(i).convert(row.cell(positions[i]));
    }
  }
}
