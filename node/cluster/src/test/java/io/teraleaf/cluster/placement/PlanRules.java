package io.teraleaf.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** What no plan may do, stated from the catalog and the reports alone. */
final class PlanRules {
  private PlanRules() {}

  static void check(Survey before, Catalog after) {
    Set<UUID> receivers = new HashSet<>();
    for (PlacedPartition partition : before.partitions()) {
      Placement next = after.placementOf(partition.id()).orElseThrow();
      if (!next.equals(partition.placement())) {
        checkStep(before, partition, next);
        if (!next.isPlanned()) {
          next.copies().stream()
              .filter(leaf -> !partition.placement().copies().contains(leaf))
              .forEach(receivers::add);
        }
      }
    }
    for (UUID leaf : receivers) {
      assertThat(
              PlacedPartition.allOf(after).stream()
                  .filter(each ->
                      each.placement().copies().contains(leaf)
                          && !each.placement().inSync().contains(leaf))
                  .filter(each -> before.isServed(each) && !before.isDamaged(each, leaf)))
          .as("copies being built on one leaf")
          .hasSizeLessThanOrEqualTo(Moves.MAX_BUILDS);
    }
    for (Database database : after.databases().values()) {
      assertThat(database.partitions().stream().filter(each -> each.successor() != null).count())
          .as("handovers in one database")
          .isLessThanOrEqualTo(1);
    }
    for (NodeEntry node : before.catalog().nodes()) {
      if (after.node(node.id()).isEmpty()) {
        assertThat(node.duty()).isEqualTo(NodeEntry.Duty.LEAVING);
        assertThat(after.partitionsOn(node.id())).isEmpty();
      }
    }
  }

  private static void checkStep(Survey before, PlacedPartition partition, Placement next) {
    Placement old = partition.placement();
    assertThat(next.revision()).isGreaterThan(old.revision());
    assertThat(next.copies()).doesNotHaveDuplicates().contains(next.primary());
    assertThat(next.target()).doesNotHaveDuplicates().isNotEmpty();
    if (next.isPlanned()) {
      assertThat(old.isPlanned()).isTrue();
      return;
    }
    assertThat(next.inSync()).contains(next.primary()).isSubsetOf(next.copies());
    if (!old.isPlanned()) {
      assertThat(next.inSync())
          .as("only the primary adds to the in-sync set")
          .isSubsetOf(old.inSync());
    }
    int sound = before.soundCopies(partition).size();
    long stillSound =
        before.soundCopies(partition).stream().filter(next.inSync()::contains).count();
    assertThat(stillSound)
        .as("working copies")
        .isGreaterThanOrEqualTo(Math.min(sound, old.target().size()));
    if (next.epoch() == old.epoch()) {
      assertThat(next.isLedBy(old.primary(), old.primaryLife())).isTrue();
      return;
    }
    assertThat(next.epoch()).isEqualTo(old.epoch() + 1);
    NodeEntry promoted = before.catalog().node(next.primary()).orElseThrow();
    assertThat(promoted.online()).isTrue();
    assertThat(next.primaryLife()).isEqualTo(promoted.life());
    assertThat(before.view().report(promoted.id(), partition.id()))
        .get()
        .matches(CopyReport::isPromotable);
    if (before
        .catalog()
        .node(old.primary())
        .filter(leaf -> leaf.online() && old.isLedBy(leaf.id(), leaf.life()))
        .isPresent()) {
      assertThat(before.view().report(old.primary(), partition.id()))
          .as("the report of a primary that is deposed under its lease")
          .get()
          .matches(report ->
              report.state() == CopyReport.State.DAMAGED
                  || (report.state() == CopyReport.State.RESIGNED
                      && report.epoch() == old.epoch()));
    }
  }
}
