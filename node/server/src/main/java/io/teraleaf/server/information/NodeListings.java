package io.teraleaf.server.information;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.placement.Stopping;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.core.hardware.Affinity;
import io.teraleaf.sql.session.SystemTable;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system tables about nodes. Each reads the leader's view, so all aggregators agree. */
final class NodeListings {
  private record Listed(Survey survey, NodeEntry node) {
    UUID id() {
      return node.id();
    }

    <T> @Nullable T ofAffinity(Function<Affinity, T> property) {
      return node.processors().affinity().map(property).orElse(null);
    }

    long partitions(Predicate<Placement> wanted) {
      return survey.partitions().stream().map(PlacedPartition::placement).filter(wanted).count();
    }
  }

  private record StopCheck(NodeEntry node, List<Stopping.Objection> objections) {}

  private final Supplier<Survey> surveys;

  NodeListings(Supplier<Survey> surveys) {
    this.surveys = surveys;
  }

  SystemTable leaves() {
    return withProcessors(
        withSurroundings(
            withAddress("LEAVES", Catalog::leaves)
                .number("CORES", each -> each.node().cores())
                .number(
                    "PARTITIONS",
                    each -> each.partitions(placement -> placement.copies().contains(each.id())))
                .word("ID", each -> each.id().toString())
                .number(
                    "PRIMARIES",
                    each -> each.partitions(placement -> placement.primary().equals(each.id())))
                .number(
                    "OUT_OF_SYNC",
                    each ->
                        each.survey().partitions().stream()
                            .filter(partition ->
                                partition.placement().copies().contains(each.id())
                                    && !each.survey().isSound(partition, each.id()))
                            .count())));
  }

  SystemTable aggregators() {
    return withSurroundings(
        withAddress("AGGREGATORS", Catalog::aggregators)
            .flag("LEADER", each -> each.survey().view().leader().equals(each.id()))
            .flag("VOTER", each -> each.survey().view().voters().contains(each.id()))
            .word("ID", each -> each.id().toString()));
  }

  SystemTable stopChecks() {
    return new ListedTable<StopCheck>(
            "STOP_CHECKS",
            () ->
                list(Catalog::nodes)
                    .map(each ->
                        new StopCheck(each.node(), Stopping.objections(each.survey(), each.id()))))
        .word("HOST", each -> each.node().address().host())
        .number("PORT", each -> each.node().address().port())
        .constant("ROLE", each -> each.node().role())
        .flag("CAN_STOP", each -> each.objections().isEmpty())
        .constant(
            "REASON",
            each -> each.objections().isEmpty() ? null : each.objections().getFirst().reason())
        .text(
            "DETAIL",
            each ->
                each.objections().stream()
                    .map(Stopping.Objection::detail)
                    .reduce((first, second) -> first + ". " + second)
                    .orElse(null))
        .word("ID", each -> each.node().id().toString());
  }

  private ListedTable<Listed> withAddress(String name, Function<Catalog, List<NodeEntry>> nodes) {
    return new ListedTable<Listed>(name, () -> list(nodes))
        .word("HOST", each -> each.node().address().host())
        .number("PORT", each -> each.node().address().port())
        .word("STATE", each -> each.node().online() ? "online" : "offline");
  }

  private static ListedTable<Listed> withSurroundings(ListedTable<Listed> table) {
    return table
        .constant("DUTY", each -> each.node().duty())
        .word("HOST_NAME", each -> known(each.node().host()))
        .word("ZONE", each -> known(each.node().zone()))
        .number(
            "OFFLINE_SECONDS",
            each ->
                each.node().online()
                    ? null
                    : (Long)
                        each.survey()
                            .view()
                            .offlineFor()
                            .getOrDefault(each.id(), Duration.ZERO)
                            .toSeconds());
  }

  private static ListedTable<Listed> withProcessors(ListedTable<Listed> table) {
    return table
        .number("SCAN_THREADS", each -> each.node().processors().threads())
        .number("CPUS", each -> each.ofAffinity(Affinity::cpus))
        .text("CPU_LIST", each -> each.ofAffinity(Affinity::cpuList))
        .number("PHYSICAL_CORES", each -> each.ofAffinity(Affinity::physicalCores))
        .word("CPU_NODES", each -> each.ofAffinity(Affinity::cpuNodes))
        .word("MEMORY_NODES", each -> each.ofAffinity(Affinity::memoryNodes))
        .number("NUMA_ALIGNED", each -> each.ofAffinity(its -> its.isAligned() ? 1 : 0))
        .number("VECTOR_BITS", each -> each.node().processors().vectorBits());
  }

  private static @Nullable String known(String place) {
    return place.isEmpty() ? null : place;
  }

  private Stream<Listed> list(Function<Catalog, List<NodeEntry>> nodes) {
    Survey survey = surveys.get();
    return nodes.apply(survey.catalog()).stream().map(node -> new Listed(survey, node));
  }
}
