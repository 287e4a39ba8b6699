package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a heartbeat changes in the catalog's entry of its node.
 *
 * <pre>
 * unknown            -> online   it replaces an offline node of its role at its address
 * offline            -> online   in any life
 * online, other life -> online   unless that life may still be running
 * online             -> offline  it is leaving (or silent, see {@link Attendance})
 * removed                        refused, as is a node whose data the catalog does not describe
 * </pre>
 */
final class Admission {
  private Admission() {}

  /** Why the node can never join, if so. To let it would delete its data. */
  static Optional<SqlException> refusalOf(Heartbeat beat, Catalog catalog) {
    return Optional.ofNullable(reasonToRefuse(beat, catalog))
        .map(reason -> refusal(ErrorCode.ACCESS_DENIED, beat.entry(), reason));
  }

  private static @Nullable String reasonToRefuse(Heartbeat beat, Catalog catalog) {
    Heartbeat.KnownCatalog known = beat.known();
    if (catalog.removed().contains(beat.entry().id())) {
      return "it was removed from the cluster; start it on an empty folder to join as a new node";
    }
    if (known == null) {
      return null;
    }
    if (!known.clusterId().equals(catalog.clusterId())) {
      return "its data folder belongs to cluster %s, and this is cluster %s"
          .formatted(known.clusterId(), catalog.clusterId());
    }
    if (!catalog.includes(known.revision())) {
      return "it knows catalog version %d, which the leader's catalog does not descend from;"
              .formatted(known.revision().version())
          + " the aggregators' data seems to be an old copy";
    }
    return null;
  }

  /**
   * Nothing if the catalog has the node online, just as it describes itself.
   *
   * @param otherLifeMayRun asked if the catalog has another life of the node online
   */
  static List<CatalogChange> admit(
      Heartbeat beat, Catalog catalog, BooleanSupplier otherLifeMayRun) {
    NodeEntry node = beat.entry();
    NodeEntry listed = catalog.node(node.id()).orElse(null);
    if (listed == null) {
      List<CatalogChange> changes = new ArrayList<>();
      if (beat.known() == null) {
        predecessorOf(node, catalog).ifPresent(old -> changes.add(replace(old, node, catalog)));
      }
      changes.add(new CatalogChange.PutNode(node));
      return changes;
    }
    if (listed.online() && listed.life() != node.life() && otherLifeMayRun.getAsBoolean()) {
      throw refusal(
          ErrorCode.IDENTITY_IN_USE,
          node,
          "a node with its identity, %s, is still online at %s"
              .formatted(node.id(), listed.address()));
    }
    NodeEntry entry = node.withDuty(dutyOf(node, listed));
    return entry.equals(listed) ? List.of() : List.of(new CatalogChange.PutNode(entry));
  }

  private static NodeEntry.Duty dutyOf(NodeEntry node, NodeEntry listed) {
    boolean ended = listed.duty() == NodeEntry.Duty.HANDING_OVER && listed.life() != node.life();
    return ended || listed.duty() == NodeEntry.Duty.SERVING ? node.duty() : listed.duty();
  }

  /** A new node at the address of another is most likely that one, with a wiped folder. */
  private static Optional<NodeEntry> predecessorOf(NodeEntry node, Catalog catalog) {
    return catalog.nodes().stream()
        .filter(old -> old.role() == node.role() && old.address().equals(node.address()))
        .findFirst();
  }

  private static CatalogChange replace(NodeEntry old, NodeEntry node, Catalog catalog) {
    if (old.online()) {
      throw refusal(ErrorCode.NODE_UNAVAILABLE, node, "another node is still online there");
    }
    List<String> irreplaceable =
        catalog.databases().values().stream()
            .filter(database ->
                database.partitions().stream()
                    .anyMatch(each -> isLastCopy(old.id(), each, catalog)))
            .map(Database::name)
            .toList();
    if (!irreplaceable.isEmpty()) {
      throw refusal(
          ErrorCode.ACCESS_DENIED,
          node,
          "its data folder is new or was wiped, but the node at this address holds the last"
              + " copies of partitions of the databases "
              + irreplaceable
              + "; restore the folder, drop those databases, or use another node port");
    }
    return new CatalogChange.ForgetNode(old.id());
  }

  private static boolean isLastCopy(UUID leaf, Placement placement, Catalog catalog) {
    return placement.inSync().contains(leaf)
        && placement.inSync().stream()
            .noneMatch(other -> !other.equals(leaf) && catalog.node(other).isPresent());
  }

  private static SqlException refusal(ErrorCode code, NodeEntry node, String reason) {
    return new SqlException(code, "Node " + node.address() + " may not join: " + reason);
  }
}
