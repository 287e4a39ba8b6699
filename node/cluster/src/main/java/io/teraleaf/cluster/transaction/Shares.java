package io.teraleaf.cluster.transaction;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rows of a batch, dealt to partitions. */
final class Shares {
  /** The positions of one partition's rows, rising. */
  @SuppressWarnings("ArrayRecordComponent")
  record Share(int partition, int[] positions) {
    Batch of(Batch rows) {
      return positions.length == rows.size() ? rows : rows.gather(positions, positions.length);
    }

    long[] addresses(ColumnVector rowIds) {
      long[] addresses = new long[positions.length];
      Arrays.setAll(addresses, row -> RowIds.address(rowIds, positions[row]));
      return addresses;
    }
  }

  private Shares() {}

  static Share whole(int partition, int rows) {
    int[] positions = new int[rows];
    Arrays.setAll(positions, row -> row);
    return new Share(partition, positions);
  }

  /** By the hash of a shard key. */
  static List<Share> byKey(Batch keys, List<SqlType> types, int partitions) {
    long[] hashes = RowHashes.of(keys, types);
    int[] owners = new int[hashes.length];
    for (int row = 0; row < owners.length; row++) {
      owners[row] = RowHashes.bucket(hashes[row], partitions);
    }
    return deal(owners, partitions);
  }

  static List<Share> byRowId(ColumnVector rowIds, int count, int partitions) {
    int[] owners = new int[count];
    Arrays.setAll(owners, row -> RowIds.partition(rowIds, row));
    return deal(owners, partitions);
  }

  /** The shares that are not empty, in the order of the partitions. */
  private static List<Share> deal(int[] owners, int partitions) {
    if (owners.length == 1) {
      return List.of(whole(owners[0], 1));
    }
    int[] counts = new int[partitions];
    for (int owner : owners) {
      counts[owner]++;
    }
    int[][] positions = new int[partitions][];
    List<Share> shares = new ArrayList<>();
    for (int partition = 0; partition < partitions; partition++) {
      if (counts[partition] > 0) {
        positions[partition] = new int[counts[partition]];
        shares.add(new Share(partition, positions[partition]));
        counts[partition] = 0;
      }
    }
    for (int row = 0; row < owners.length; row++) {
      positions[owners[row]][counts[owners[row]]++] = row;
    }
    return shares;
  }
}
