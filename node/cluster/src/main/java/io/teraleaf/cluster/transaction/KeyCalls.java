package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.transaction.Shares.Share;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.WriteStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One statement's calls that look for rows by their keys, in the partitions that may have them. */
final class KeyCalls {
  private final PartitionCalls calls;
  private final PartitionAccess access;

  KeyCalls(PartitionCalls calls, PartitionAccess access) {
    this.calls = calls;
    this.access = access;
  }

  /** {@code snapshot} is as in {@link WriteStep}. */
  LockedRows lock(TableSchema table, IndexSchema index, Batch keys, long snapshot) {
    Database database = calls.databaseOf(table);
    List<Share> shares =
        keys.size() == 0 ? List.of() : sharesOf(table, index, keys, database.partitionCount());
    if (index.letsRowsShare(keys.columns().size())) {
      return lockSome(table, index, keys, snapshot, shares);
    }
    Queue<LockedRows.Part> parts = new ConcurrentLinkedQueue<>();
    Consumer<Share> lockShare =
        share ->
            parts.add(
                new LockedRows.Part(
                    share.partition(),
                    share.positions(),
                    lockIn(table, share.partition(), index, share.of(keys), snapshot)));
    if (keys.size() == 1 && index.isUnique()) {
      calls.inAnyOrder(database, shares, Share::partition, lockShare);
    } else {
      shares.forEach(lockShare);
    }
    return LockedRows.of(table, parts, true);
  }

  /** For keys that any number of rows may have. It stops once it has many. */
  private LockedRows lockSome(
      TableSchema table, IndexSchema index, Batch keys, long snapshot, List<Share> shares) {
    List<LockedRows.Part> parts = new ArrayList<>();
    long bytes = 0;
    for (Share share : shares) {
      if (bytes >= KeyMatches.MAX_BYTES) {
        return LockedRows.of(table, parts, false);
      }
      KeyMatches found = lockIn(table, share.partition(), index, share.of(keys), snapshot);
      parts.add(new LockedRows.Part(share.partition(), share.positions(), found));
      bytes += found.rows().sizeBytes();
      if (!found.complete()) {
        return LockedRows.of(table, parts, false);
      }
    }
    return LockedRows.of(table, parts, true);
  }

  boolean[] find(TableSchema table, IndexSchema index, Batch keys) {
    Database database = calls.databaseOf(table);
    boolean[] found = new boolean[keys.size()];
    calls.inAnyOrder(
        database,
        sharesOf(table, index, keys, database.partitionCount()),
        Share::partition,
        share -> {
          boolean[] there =
              access.call(
                  table,
                  share.partition(),
                  WriteStep.NO_SNAPSHOT,
                  false,
                  (leaf, target) -> leaf.findKeys(target, index, share.of(keys)));
          for (int key = 0; key < there.length; key++) {
            if (there[key]) {
              found[share.positions()[key]] = true;
            }
          }
        });
    return found;
  }

  KeyMatches lockIn(
      TableSchema table, int partition, IndexSchema index, Batch keys, long snapshot) {
    return access.call(
        table, partition, snapshot, false, (leaf, target) -> leaf.lockKeys(target, index, keys));
  }

  private static List<Share> sharesOf(
      TableSchema table, IndexSchema index, Batch keys, int partitions) {
    if (table.options().reference() || partitions == 1) {
      return List.of(Shares.whole(0, keys.size()));
    }
    if (table.isLocal(index)
        && index.columns().subList(0, keys.columns().size()).containsAll(table.shardKey())) {
      List<Integer> places = table.shardKey().stream().map(index.columns()::indexOf).toList();
      return Shares.byKey(keys.select(places), table.typesOf(table.shardKey()), partitions);
    }
    int[] all = Shares.whole(0, keys.size()).positions();
    return IntStream.range(0, partitions).mapToObj(each -> new Share(each, all)).toList();
  }
}
