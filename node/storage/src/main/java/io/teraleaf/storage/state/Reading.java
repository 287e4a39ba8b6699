package io.teraleaf.storage.state;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.TableVersion;
import java.util.List;

/**
 * A version of a table, which its user closes.
 *
 * @param undecided the transactions that may yet change this very version
 */
public record Reading(TableSchema table, TableVersion version, List<Undecided> undecided)
    implements AutoCloseable {
  @Override
  public void close() {
    version.close();
  }
}
