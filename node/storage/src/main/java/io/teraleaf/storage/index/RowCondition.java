package io.teraleaf.storage.index;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The condition of a partial index, ready to test rows. For one thread at a time. It never fails.
 */
public interface RowCondition {
  /** Safe for many threads. */
  interface Compiler {
    RowCondition compile(IndexCondition condition);
  }

  /** The table's columns that it reads. */
  List<Integer> columns();

  /** Whether all of a segment's rows meet it or none does, if the footer can tell. */
  Optional<Boolean> judge(Segment segment);

  /** The rows that meet it, of a batch of its {@link #columns}. */
  BitSet test(Batch rows);
}
