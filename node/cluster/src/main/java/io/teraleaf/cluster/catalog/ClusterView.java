package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * What the leader knows of the cluster at one moment.
 *
 * @param reports by leaf, for the online leaves whose present life this leader has heard from
 * @param offlineFor by offline node, counted from this leader's start at most
 * @param oldestInUse no statement reads below this timestamp
 * @param nanos the leader's monotonic clock
 */
public record ClusterView(
    Catalog catalog,
    UUID leader,
    List<UUID> voters,
    Map<UUID, Map<PartitionId, CopyReport>> reports,
    Map<UUID, Duration> offlineFor,
    long oldestInUse,
    long nanos) {

  public Optional<CopyReport> report(UUID leaf, PartitionId partition) {
    return Optional.ofNullable(reports.getOrDefault(leaf, Map.of()).get(partition));
  }

  public static Map<PartitionId, CopyReport> byPartition(List<CopyReport> reports) {
    Map<PartitionId, CopyReport> found = LinkedHashMap.newLinkedHashMap(reports.size());
    reports.forEach(report -> found.put(report.partition(), report));
    return found;
  }

  public void write(ByteWriter out) {
    CatalogCodec.write(out, catalog);
    Ids.write(out, leader);
    out.writeList(voters, Ids::write);
    Maps.write(
        out,
        reports,
        Ids::write,
        (_, ofLeaf) -> out.writeList(ofLeaf.values(), (_, report) -> report.write(out)));
    Maps.write(out, offlineFor, Ids::write, (_, time) -> out.writeLong(time.toNanos()));
    out.writeLong(oldestInUse);
    out.writeLong(nanos);
  }

  public static ClusterView read(ByteReader in) {
    return new ClusterView(
        CatalogCodec.read(in),
        Ids.read(in),
        in.readList(Ids::read),
        Maps.read(in, Ids::read, _ -> byPartition(in.readList(CopyReport::read))),
        Maps.read(in, Ids::read, _ -> Duration.ofNanos(in.readLong())),
        in.readLong(),
        in.readLong());
  }
}
