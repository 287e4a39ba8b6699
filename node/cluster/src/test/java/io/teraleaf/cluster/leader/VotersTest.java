package io.teraleaf.cluster.leader;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.hardware.Processors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VotersTest {
  private static final Duration DELAY = Duration.ofMinutes(5);

  /**
   * A letter for each aggregator, the leader first. Capitals vote. U is up, D is down, L has been
   * down for longer than the delay, N is online but not yet heard from, R has been removed.
   */
  @ParameterizedTest
  @CsvSource({
    "U, 0",
    "Uu, 0",
    "Uuu, 012",
    "Uuuu, 012",
    "Uuuuuuu, 01234",
    "Uud, 0",
    "UUD, 012",
    "UUL, 012",
    "UUDu, 012",
    "UULu, 013",
    "UUDuu, 01234",
    "UUR, 0",
    "UURu, 013",
    "UURn, 012",
    "UDUUR, 023",
    "UU, 0"
  })
  void votesGoToTheLargestOddNumber(String aggregators, String expected) {
    Catalog catalog = Catalog.empty(UUID.randomUUID());
    List<UUID> voters = new ArrayList<>();
    Set<UUID> responsive = new HashSet<>();
    Map<UUID, Duration> offlineFor = new HashMap<>();
    for (int index = 0; index < aggregators.length(); index++) {
      UUID id = new UUID(0, index);
      char state = Character.toUpperCase(aggregators.charAt(index));
      if (state == aggregators.charAt(index)) {
        voters.add(id);
      }
      if (state == 'U') {
        responsive.add(id);
      } else if (state == 'D' || state == 'L') {
        offlineFor.put(id, state == 'L' ? DELAY : Duration.ZERO);
      }
      if (state != 'R') {
        catalog = catalog.after(new CatalogChange.PutNode(entry(id, !offlineFor.containsKey(id))));
      }
    }
    ClusterView view =
        new ClusterView(catalog, voters.getFirst(), voters, Map.of(), offlineFor, 0, 0);

    assertThat(Voters.choose(view, responsive::contains, DELAY))
        .containsExactlyInAnyOrderElementsOf(
            expected.chars().mapToObj(digit -> new UUID(0, digit - '0')).toList());
  }

  private static NodeEntry entry(UUID id, boolean online) {
    return new NodeEntry(
        id,
        Role.AGGREGATOR,
        1,
        new Address("host", 1),
        "",
        "",
        Processors.of(1),
        online,
        NodeEntry.Duty.SERVING);
  }
}
