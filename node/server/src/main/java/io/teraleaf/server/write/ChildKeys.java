package io.teraleaf.server.write;

import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import java.util.List;

/** The values that one statement has given one foreign key, until their parents are looked for. */
final class ChildKeys implements AutoCloseable {
  /** What it means if a parent is missing. */
  enum Need {
    /** An error. */
    PARENT,
    /** It has gone since IGNORE let the row pass, so the statement starts over. */
    PARENT_AS_BEFORE,
    /**
     * Nothing, as the row only moves. Whoever is deleting the parent may miss the row in both
     * partitions, and so is waited for.
     */
    WAIT
  }

  /** Many keys at once let a partition scan for them. */
  private static final long BYTES_AT_ONCE = 4 << 20;

  private final Reference reference;
  private final Need need;
  private final List<SqlType> types;
  private final RowSpool spool;

  ChildKeys(Reference reference, Need need, RowSpool spool) {
    this.reference = reference;
    this.need = need;
    this.spool = spool;
    types = reference.child().typesOf(reference.childColumns());
  }

  /** Gives those that it keeps. */
  Batch add(Batch keys) {
    Batch distinct = KeyValues.distinct(keys, types);
    if (distinct.size() > 0) {
      spool.add(distinct);
    }
    return distinct;
  }

  void check(Relatives relatives) {
    BatchBuilder keys = new BatchBuilder(types, 0);
    for (Batch next = spool.next(); next != null; next = spool.next()) {
      keys.append(next);
      if (keys.retainedBytes() >= BYTES_AT_ONCE) {
        check(relatives, keys.build());
        keys = new BatchBuilder(types, 0);
      }
    }
    check(relatives, keys.build());
  }

  private void check(Relatives relatives, Batch some) {
    Batch keys = KeyValues.distinct(some, types);
    int[] missing = KeyValues.where(relatives.haveParents(reference, keys), false);
    // The statement may have deleted or changed the child again.
    if (need == Need.WAIT
        || missing.length == 0
        || KeyValues.where(relatives.haveChildren(reference, KeyValues.only(keys, missing)), true)
                .length
            == 0) {
      return;
    }
    throw need == Need.PARENT
        ? Relatives.lacksParent(reference)
        : new SqlException(ErrorCode.WRITE_CONFLICT, "A parent row went after it was read");
  }

  @Override
  public void close() {
    spool.close();
  }
}
