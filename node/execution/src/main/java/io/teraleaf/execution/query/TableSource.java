package io.teraleaf.execution.query;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.List;

/** A leaf's tables, as one statement sees them. */
public interface TableSource {
  /** The table's rows in each partition on this leaf. The caller closes the snapshots. */
  List<TableSnapshot> open(TableSchema table);
}
