package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.storage.StorageEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;

/** What the copies on one leaf share. */
final class Site {
  final UUID id;
  final long life;
  final Disk disk;
  final StorageEngine engine;
  final Peers peers;
  final Authority authority;
  final LongAdder shippedBytes = new LongAdder();
  final LongAdder catchUps = new LongAdder();
  final LongAdder rebuilds = new LongAdder();
  final LongAdder lostFollowers = new LongAdder();

  private final Path partitions;

  Site(NodeFolder folder, StorageEngine engine, Peers peers, long life, Authority authority) {
    id = folder.nodeId();
    disk = folder.disk();
    partitions = folder.partitions();
    this.engine = engine;
    this.peers = peers;
    this.life = life;
    this.authority = authority;
  }

  Path folderOf(PartitionId partition) {
    return partitions.resolve(nameOf(partition));
  }

  /** The partitions that have a folder. */
  List<PartitionId> stored() {
    if (!disk.exists(partitions)) {
      return List.of();
    }
    return disk.list(partitions).stream()
        .map(path -> String.valueOf(path.getFileName()))
        .filter(name -> name.matches("\\d{1,18}-\\d{1,9}"))
        .map(name -> name.split("-", 2))
        .map(parts -> new PartitionId(Long.parseLong(parts[0]), Integer.parseInt(parts[1])))
        .toList();
  }

  static String nameOf(PartitionId partition) {
    return partition.databaseId() + "-" + partition.index();
  }

  static SqlException notPrimary(PartitionId partition, String reason) {
    return new SqlException(
        ErrorCode.NOT_PRIMARY, "Partition " + partition.index() + " is not served here: " + reason);
  }

  static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }
}
