package io.teraleaf.execution.join;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.spill.PartitionedRows;
import io.teraleaf.execution.spill.Partitioner;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One side of a join, divided by the hash of its keys. Where the only keys are test keys, rows with
 * a NULL in one may meet any other, and are set apart. Safe for use by many threads.
 */
final class PartitionedSide {
  /** Rows that can be read again and again, always in the same batches. */
  record Rows(long count, Supplier<BatchStream> reader) {
    Rows plus(Rows more) {
      return new Rows(
          count + more.count,
          () -> BatchStream.concat(2, part -> (part == 0 ? reader : more.reader).get()));
    }
  }

  private final SpillSpace space;
  private final List<Integer> keys;
  private final List<SqlType> keyTypes;
  private final boolean nullsMeetAll;
  private final int partitions;
  private final int level;
  private final int threads;
  private final PartitionedRows keyed;
  private final PartitionedRows withNulls;
  private final List<Partitioner> partitioners = new ArrayList<>();

  /** {@code sideKeys} are the shape's keys of this side. */
  PartitionedSide(
      JoinShape shape, List<Integer> sideKeys, SpillSpace space, int level, int threads) {
    this.space = space;
    this.level = level;
    this.threads = threads;
    nullsMeetAll = shape.plainKeys() == 0;
    keys = nullsMeetAll ? sideKeys : sideKeys.subList(0, shape.plainKeys());
    keyTypes =
        shape.plan().keys().stream().limit(keys.size()).map(key -> key.build().type()).toList();
    partitions = keys.isEmpty() ? 1 : Partitioner.partitionsFor(space.memory(), threads);
    keyed = new PartitionedRows(space, partitions);
    withNulls = new PartitionedRows(space, 1);
  }

  /** A taker of rows for one thread. */
  synchronized Consumer<Batch> newSink() {
    Partitioner byKey = new Partitioner(keyed, keyTypes, level, threads);
    Partitioner apart = new Partitioner(withNulls, List.of(), level, threads);
    partitioners.addAll(List.of(byKey, apart));
    return batch -> {
      for (NullGroup group : NullGroup.of(batch, keys, nullsMeetAll ? 0 : keys.size())) {
        if (group.nullKeys() != 0) {
          apart.add(group.rows());
        } else if (group.rows().size() > 0) {
          byKey.add(group.rows(), group.rows().select(keys));
        }
      }
    };
  }

  /** Called once all rows have come. It leaves most of the memory to the partitions' tables. */
  synchronized void end() {
    partitioners.forEach(Partitioner::flush);
    partitioners.clear();
    if (keyed.hasSpilled()
        || space.memory().usedBytes() > space.memory().effectiveLimitBytes() / 16) {
      keyed.spill();
      if (withNulls.rows(0) > 0) {
        withNulls.spill();
      }
    }
  }

  int partitions() {
    return partitions;
  }

  Rows partition(int partition) {
    return new Rows(keyed.rows(partition), () -> keyed.read(partition));
  }

  Rows withNulls() {
    return new Rows(withNulls.rows(0), () -> withNulls.read(0));
  }

  Rows all() {
    long count = IntStream.range(0, partitions).mapToLong(keyed::rows).sum();
    return new Rows(count, () -> BatchStream.concat(partitions, keyed::read)).plus(withNulls());
  }
}
