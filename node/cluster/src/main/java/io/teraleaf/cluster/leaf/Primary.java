package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A partition in one epoch, which only one leaf ever serves. */
public record Primary(PartitionId partition, long epoch) {
  public static Primary of(Database database, int index) {
    return new Primary(
        new PartitionId(database.id(), index), database.partitions().get(index).epoch());
  }

  /** Some partitions of a database, under the leaves that lead them. It keeps their order. */
  public static Map<UUID, List<Primary>> byLeaf(Database database, Collection<Integer> indexes) {
    Map<UUID, List<Primary>> led = new LinkedHashMap<>();
    for (int index : indexes) {
      led.computeIfAbsent(database.partitions().get(index).primary(), _ -> new ArrayList<>(2))
          .add(of(database, index));
    }
    return led;
  }

  /** Whether a later epoch has begun. */
  public boolean isSupersededIn(Catalog catalog) {
    return catalog
        .placementOf(partition)
        .filter(placement -> placement.epoch() > epoch)
        .isPresent();
  }

  public int index() {
    return partition.index();
  }

  public void write(ByteWriter out) {
    partition.write(out);
    out.writeLongCount(epoch);
  }

  public static Primary read(ByteReader in) {
    return new Primary(PartitionId.read(in), in.readLongCount());
  }
}
