package io.teraleaf.cluster.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.placement.Planner;
import io.teraleaf.cluster.placement.Stopping;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.hardware.Processors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** When an aggregator may stop or be removed. The first one leads. */
class VotersCheckTest {
  private static final UUID A = new UUID(0, 1);
  private static final UUID B = new UUID(0, 2);
  private static final UUID C = new UUID(0, 3);

  private Catalog catalog = Catalog.empty(new UUID(0, 0));
  private List<UUID> voters = List.of(A, B, C);

  VotersCheckTest() {
    voters.forEach(id -> put(id, true, NodeEntry.Duty.SERVING));
  }

  private void put(UUID id, boolean online, NodeEntry.Duty duty) {
    Address address = new Address("aggregator", (int) id.getLeastSignificantBits());
    catalog =
        catalog.after(
            new CatalogChange.PutNode(
                new NodeEntry(
                    id, Role.AGGREGATOR, 1, address, "", "", Processors.of(1), online, duty)));
  }

  private Survey survey() {
    return new Survey(new ClusterView(catalog, A, voters, Map.of(), Map.of(), 0, 0));
  }

  private List<Stopping.Reason> objections(UUID node) {
    return Stopping.objections(survey(), node).stream().map(Stopping.Objection::reason).toList();
  }

  @Test
  void oneOfThreeMayStopAtATime() {
    assertThat(objections(A)).containsExactly(Stopping.Reason.LEADS_CLUSTER);
    assertThat(objections(B)).isEmpty();
    put(C, true, NodeEntry.Duty.HANDING_OVER);
    assertThat(objections(B)).containsExactly(Stopping.Reason.MAJORITY);
    assertThat(objections(C)).isEmpty();
  }

  @Test
  void withOneOfThreeOfflineOnlyThatOneMayBeRemoved() {
    put(C, false, NodeEntry.Duty.SERVING);
    assertThatThrownBy(() -> Refusals.checkRemoval(survey(), catalog.node(B).orElseThrow(), A))
        .hasMessageContaining("the majority needs its vote");
    assertThatCode(() -> Refusals.checkRemoval(survey(), catalog.node(C).orElseThrow(), A))
        .doesNotThrowAnyException();
  }

  @Test
  void aFormerSoleVoterStaysUntilItsVoteIsTaken() {
    Planner planner = new Planner(Duration.ZERO);
    put(B, true, NodeEntry.Duty.LEAVING);
    voters = List.of(A, B);
    assertThat(objections(B)).containsExactly(Stopping.Reason.MAJORITY);
    assertThat(planner.plan(survey().view())).isEmpty();
    voters = List.of(A);
    assertThat(objections(A)).containsExactly(Stopping.Reason.LEADS_CLUSTER);
    assertThat(planner.plan(survey().view())).containsExactly(new CatalogChange.RemoveNode(B));
  }
}
