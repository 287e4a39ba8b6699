package io.teraleaf.cluster.leader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.hardware.Processors;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RosterTest {
  private final Roster roster =
      new Roster(Catalog.empty(UUID.randomUUID()), new Timing(Duration.ofMillis(60)));

  @Test
  void theLeaderIsSparedOnlyInItsPresentLife() {
    NodeEntry leader = enter();
    NodeEntry other = enter();
    sweepUntilGone(other, leader.id(), leader.life());
    assertThat(roster.isPresent(leader)).isTrue();
    sweepUntilGone(leader, leader.id(), leader.life() + 1);
    assertThat(roster.mayBeRunning(leader.id(), true)).isFalse();
  }

  private NodeEntry enter() {
    NodeEntry node =
        new NodeEntry(
            UUID.randomUUID(),
            Role.ALL,
            1,
            new Address("node", 1),
            "",
            "",
            Processors.of(1),
            true,
            NodeEntry.Duty.SERVING);
    roster.enter(node);
    return node;
  }

  private void sweepUntilGone(NodeEntry node, UUID leader, long life) {
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> {
          roster.sweep(leader, life);
          return !roster.isPresent(node);
        });
  }
}
