package io.teraleaf.operator.numa;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.crds.cluster.PlacementStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.Specs;
import io.teraleaf.operator.model.Blueprint;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The pods that the operator makes of the shipped example. */
class ExampleTest {
  private static final Seat LEAF = new Seat("numa", Role.LEAF, 0);
  private static final Seat AGGREGATOR = new Seat("numa", Role.AGGREGATOR, 0);

  private final TeraleafCluster cluster = Specs.example(Path.of("../crds/examples/numa.yaml"));

  private Pod podOf(Seat seat) {
    Site site =
        new Site(1, "", "")
            .addWith(
                "a",
                Site.AVX512 + ", teraleaf.io/leaves: 'true'",
                "",
                "single-numa-node",
                "55",
                "56");
    LeafPlacement placement =
        new LeafPlacement(
            new Scene(
                cluster.getSpec().leaves(),
                PlacementStatus.NONE,
                2,
                List.of(AGGREGATOR, LEAF),
                Map.of(),
                Map.of(),
                Optional.of(List.copyOf(site.hosts.values())),
                Instant.EPOCH));
    cluster.getMetadata().setUid("uid");
    Blueprint blueprint =
        new Blueprint(cluster, "node:1", "root-password-1", "trust").with(placement.shape());
    return placement.pod(seat, shape -> blueprint.pod(seat, false, shape));
  }

  @Test
  void aLeafFillsAZoneOfAMachineWithAvx512() {
    Pod pod = podOf(LEAF);
    assertThat(Size.pinnedBy(pod)).contains(new Size(55, 90L << 30));
    assertThat(pod.getSpec().getInitContainers()).isEmpty();
    assertThat(pod.getSpec().getNodeSelector())
        .containsOnlyKeys(
            "teraleaf.io/leaves",
            "feature.node.kubernetes.io/cpu-cpuid.AVX512F",
            "feature.node.kubernetes.io/cpu-cpuid.AVX512BW");
    assertThat(pod.getSpec().getContainers())
        .singleElement()
        .satisfies(container ->
            assertThat(container.getEnv())
                .contains(new EnvVar("TERALEAF_JAVA_OPTS", "-XX:UseAVX=3 -Xmx46080m", null)));
  }

  @Test
  void anAggregatorIsLeftAsItIs() {
    assertThat(podOf(AGGREGATOR))
        .isEqualTo(
            new Blueprint(cluster, "node:1", "root-password-1", "trust").pod(AGGREGATOR, false));
  }
}
