package io.teraleaf.core.schema;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.WideVector;
import java.util.Arrays;

/**
 * The column that says where the version of a row lies: a wide integer with the partition in its
 * high half, and the address within the partition in its low half.
 */
public final class RowIds {
  /** Stands for this column in a list of a table's columns. */
  public static final int COLUMN = -1;

  public static final SqlType TYPE = SqlType.decimal(38, 0);

  private RowIds() {}

  public static WideVector of(int partition, long[] addresses, int count) {
    long[] partitions = new long[count];
    Arrays.fill(partitions, partition);
    return new WideVector(partitions, addresses, null, null, count);
  }

  public static int partition(ColumnVector ids, int row) {
    return (int) ((WideVector) ids).high()[row];
  }

  public static long address(ColumnVector ids, int row) {
    return ((WideVector) ids).low()[row];
  }
}
