package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * What follows from a view of the cluster. A node that the catalog lacks is offline and leaving.
 */
public final class Survey {
  private final ClusterView view;
  private final Catalog catalog;
  private final Map<UUID, NodeEntry> nodes = new HashMap<>();
  private final List<PlacedPartition> partitions;

  public Survey(ClusterView view) {
    this(view, view.catalog());
  }

  /** With another version of the catalog than the view's own. */
  public Survey(ClusterView view, Catalog catalog) {
    this.view = view;
    this.catalog = catalog;
    catalog.nodes().forEach(node -> nodes.put(node.id(), node));
    partitions = PlacedPartition.allOf(catalog);
  }

  /**
   * What the catalog alone tells: no copy is known to be damaged or served, and no node to lead.
   */
  public static Survey withoutReports(Catalog catalog) {
    return new Survey(
        new ClusterView(catalog, new UUID(0, 0), List.of(), Map.of(), Map.of(), 0, 0));
  }

  public ClusterView view() {
    return view;
  }

  public Catalog catalog() {
    return catalog;
  }

  public List<PlacedPartition> partitions() {
    return partitions;
  }

  public Optional<NodeEntry> node(UUID id) {
    return Optional.ofNullable(nodes.get(id));
  }

  /** As messages name it. */
  public String nameOf(UUID id) {
    return node(id).map(node -> node.address().toString()).orElse(id.toString());
  }

  public boolean isOnline(UUID id) {
    NodeEntry node = nodes.get(id);
    return node != null && node.online();
  }

  public NodeEntry.Duty dutyOf(UUID id) {
    NodeEntry node = nodes.get(id);
    return node == null ? NodeEntry.Duty.LEAVING : node.duty();
  }

  public Optional<CopyReport> report(PlacedPartition partition, UUID leaf) {
    return isOnline(leaf) ? view.report(leaf, partition.id()) : Optional.empty();
  }

  public boolean reports(PlacedPartition partition, UUID leaf, CopyReport.State state) {
    return report(partition, leaf).filter(report -> report.state() == state).isPresent();
  }

  public boolean isDamaged(PlacedPartition partition, UUID leaf) {
    return reports(partition, leaf, CopyReport.State.DAMAGED);
  }

  /** In sync, online and undamaged. */
  public boolean isSound(PlacedPartition partition, UUID leaf) {
    return partition.placement().inSync().contains(leaf)
        && isOnline(leaf)
        && !isDamaged(partition, leaf);
  }

  public List<UUID> soundCopies(PlacedPartition partition) {
    return partition.placement().inSync().stream()
        .filter(leaf -> isSound(partition, leaf))
        .toList();
  }

  public boolean hasSoundTarget(PlacedPartition partition) {
    return partition.placement().target().stream().allMatch(leaf -> isSound(partition, leaf));
  }

  boolean isPromotable(PlacedPartition partition, UUID leaf) {
    return partition.placement().inSync().contains(leaf)
        && report(partition, leaf).filter(CopyReport::isPromotable).isPresent();
  }

  /** Whether the primary serves the present epoch, or may yet. */
  public boolean isLed(PlacedPartition partition) {
    Placement placement = partition.placement();
    NodeEntry primary = nodes.get(placement.primary());
    return primary != null
        && primary.online()
        && placement.isLedBy(primary.id(), primary.life())
        && !isDamaged(partition, primary.id())
        && !hasResigned(partition);
  }

  boolean hasResigned(PlacedPartition partition) {
    return primaryReports(partition, CopyReport.State.RESIGNED);
  }

  public boolean isServed(PlacedPartition partition) {
    return primaryReports(partition, CopyReport.State.PRIMARY) && isLed(partition);
  }

  private boolean primaryReports(PlacedPartition partition, CopyReport.State state) {
    return report(partition, partition.placement().primary())
        .filter(
            report -> report.state() == state && report.epoch() == partition.placement().epoch())
        .isPresent();
  }

  /** Whether the primary is bringing, or is about to bring, another copy into sync. */
  public boolean isCatchingUp(PlacedPartition partition) {
    Placement placement = partition.placement();
    return placement.target().stream()
            .anyMatch(leaf ->
                !placement.inSync().contains(leaf) && isOnline(leaf) && !isDamaged(partition, leaf))
        && isLed(partition);
  }

  /** How little a leaf should lead a partition: 0 if nothing speaks against it. */
  int reluctance(PlacedPartition partition, UUID leaf) {
    return switch (dutyOf(leaf)) {
      case SERVING -> partition.placement().target().contains(leaf) ? 0 : 1;
      case DRAINING, LEAVING -> 2;
      case HANDING_OVER -> 3;
    };
  }
}
