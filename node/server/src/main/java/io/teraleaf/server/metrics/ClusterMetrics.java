package io.teraleaf.server.metrics;

import io.teraleaf.cluster.admin.PartitionHealth;
import io.teraleaf.cluster.admin.PrimaryChanges;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.cluster.replication.ReplicationStats;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The cluster's health as an aggregator knows it, and a leaf's replication. */
public final class ClusterMetrics {
  private final Directory directory;
  private final PrimaryChanges primaryChanges;

  public ClusterMetrics(Directory directory) {
    this.directory = directory;
    primaryChanges = PrimaryChanges.watching(directory);
  }

  /** Reads only this node's catalog, since a scrape matters most when no leader answers. */
  public void read(Readings out) {
    Catalog catalog = directory.catalog();
    out.gauges("leaves", "state", byState(catalog.leaves()), "Leaves that have joined.");
    out.gauges(
        "aggregators", "state", byState(catalog.aggregators()), "Aggregators that have joined.");
    out.gauge(
        "leader", directory.leader().local().isPresent() ? 1 : 0, "Whether this aggregator leads.");
    out.gauge(
        "lease_held",
        directory.holdsLease() ? 1 : 0,
        "Whether it is in touch with a leader, so that its figures are current.");
    out.gauge("catalog_version", catalog.version(), "Changes to the catalog.");
    out.gauges("cluster_partitions", "state", partitions(catalog), "Partitions of all databases.");
    out.counters(
        "primary_changes_total",
        "cause",
        Map.of("failover", primaryChanges.failovers(), "handover", primaryChanges.handovers()),
        "Partitions that another leaf has come to lead.");
  }

  private static Map<String, Long> byState(List<NodeEntry> nodes) {
    long online = nodes.stream().filter(NodeEntry::online).count();
    return Map.of("online", online, "offline", nodes.size() - online);
  }

  private static Map<String, Long> partitions(Catalog catalog) {
    Survey survey = Survey.withoutReports(catalog);
    List<PartitionHealth> states =
        survey.partitions().stream()
            .map(partition -> PartitionHealth.of(survey, partition))
            .toList();
    return Arrays.stream(PartitionHealth.values())
        .collect(
            Collectors.toMap(
                state -> state.name().toLowerCase(Locale.ROOT),
                state -> (long) Collections.frequency(states, state)));
  }

  public static void readReplication(Readings out, ReplicationStats stats) {
    out.gauges(
        "copies",
        "state",
        Map.of(
            "primary",
            (long) stats.primaries(),
            "follower",
            (long) stats.followers(),
            "damaged",
            (long) stats.damaged()),
        "Copies of partitions on this leaf.");
    out.gauge(
        "replication_followers_behind",
        stats.followersBehind(),
        "Followers of this leaf's primaries that are catching up or offline.");
    out.gauge(
        "replication_lag_seconds",
        stats.longestLag(),
        "The longest time for which one of those has been behind.");
    out.counter(
        "replication_sent_bytes_total",
        stats.shippedBytes(),
        "Log and segments sent to followers.");
    out.counters(
        "replication_catch_ups_total",
        "source",
        Map.of("log", stats.catchUps(), "image", stats.rebuilds()),
        "Followers that this leaf's primaries have brought level.");
    out.counter(
        "replication_followers_lost_total",
        stats.lostFollowers(),
        "Followers that were level and then failed.");
  }
}
