package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.replication.Copies;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.Partition;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The way to the partitions that this leaf leads, which notes the damage that their users meet. */
record ServedPartitions(Copies copies) {
  Partition partition(Primary primary) {
    return copies.primary(primary.partition(), primary.epoch());
  }

  /** Fails if the table has been dropped or truncated. One that is too new to be known has not. */
  void requireNotDropped(TableSchema table) {
    Catalog known = copies.catalog().orElse(null);
    if (known != null && table.id() < known.nextId()) {
      known.databaseOf(table);
    }
  }

  void inEach(List<Primary> primaries, Consumer<Partition> work) {
    Parallel.forEach(primaries, each -> watching(each, () -> work.accept(partition(each))));
  }

  void ifServed(Primary primary, Consumer<Partition> work) {
    Partition partition;
    try {
      partition = partition(primary);
    } catch (SqlException _) {
      return;
    }
    try {
      work.accept(partition);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.NOT_PRIMARY) {
        throw e;
      }
    }
  }

  void watching(Primary primary, Runnable work) {
    try {
      work.run();
    } catch (SqlException e) {
      throw noted(primary.partition(), e);
    }
  }

  <T> T watching(Primary primary, Supplier<T> work) {
    try {
      return work.get();
    } catch (SqlException e) {
      throw noted(primary.partition(), e);
    }
  }

  /** Has a damaged copy found and rebuilt. */
  SqlException noted(PartitionId partition, SqlException failure) {
    if (failure.code() == ErrorCode.CORRUPT_FILE) {
      copies.suspect(partition.databaseId());
    }
    return failure;
  }
}
