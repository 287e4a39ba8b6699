package io.teraleaf.operator.numa;

import static io.teraleaf.operator.numa.Site.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FittingTest {
  private static final String WHOLE = "numaPolicy: Required, wholeZone: true";
  private static final String REQUIRED = "numaPolicy: Required";
  private static final String THIRTY = "requests: {cpu: 30, memory: 8Gi}";

  @Test
  void sixteenLeavesFillEightHostsThoughNoTopologyShowsThem() {
    Site site = new Site(17, "cpuClass: Skylake, " + WHOLE, "");
    IntStream.range(0, 8).forEach(host -> site.add("h" + host, "55", "56"));
    site.settle();
    assertThat(site.sizes()).containsOnly("55 CPUs and 90Gi");
    assertThat(site.hosts.keySet())
        .allMatch(host -> Collections.frequency(site.nodes(), host) == 2);
    assertThat(site.condition())
        .isEqualTo(
            "false NoZoneFits: No node can pin the 55 CPUs and 90Gi of db-leaf-16. h0, h1, h2 and 5 more have no zone with that much free.");
    assertThat(site.placement().problem().orElseThrow().reason()).isEqualTo("NoZoneFits");
  }

  @Test
  void aLeafWaitsForTheSchedulerToPlaceTheOneBeforeButNotForEver() {
    Site site = new Site(2, REQUIRED, THIRTY).add("a", "55", "56");
    site.create(leaf(0));
    assertThat(site.placement().reasonToWait(leaf(1)))
        .contains("db-leaf-1 waits until db-leaf-0 has a node.");
    assertThat(site.pass(29).pods).hasSize(1);
    assertThat(site.pass(1).pods).hasSize(2);
  }

  @Test
  void leavesShareAHostOnlyOnceThereIsOneForEachCopy() {
    Site site = new Site(3, REQUIRED, THIRTY).add("a", "55", "56").add("b", "55", "56");
    assertThat(site.settle().nodes()).containsExactly("a", "b", "a");
  }

  @Test
  void aNodesTotalIsNoZone() {
    Site site =
        new Site(2, REQUIRED, THIRTY)
            .add("a", "55/25", "56/25")
            .add("b", "55/0", "56")
            .add("c", "20", "20");
    assertThat(site.settle().nodes()).containsExactly("b", "-");
    assertThat(site.condition())
        .endsWith(
            "a, b have no zone with that much free. c has zones of at most 20 CPUs and 100Gi.");

    site.add("a", "55", "56/25");
    assertThat(site.settle().nodes()).containsExactly("b", "a");
  }

  @Test
  void memoryMustFitTheZoneToo() {
    Site site = new Site(1, REQUIRED, "limits: {memory: 101Gi}").add("a", "55", "56");
    assertThat(site.settle().condition())
        .contains("the 1 CPU and 101Gi", "a has zones of at most 56 CPUs and 100Gi");
  }

  @Test
  void theConditionSaysWhichNodeLacksWhat() {
    Site site =
        new Site(1, "cpuClass: Skylake, " + REQUIRED, THIRTY)
            .add("bare")
            .add("shared", "0", "0")
            .addWith("loose", Site.AVX512, "", "best-effort", "55", "56")
            .addWith(
                "old",
                "feature.node.kubernetes.io/cpu-cpuid.AVX512F: 'true'",
                "",
                "single-numa-node",
                "55",
                "56")
            .addWith(
                "cordoned", Site.AVX512, "unschedulable: true", "single-numa-node", "55", "56");
    assertThat(site.settle().nodes()).containsExactly("-");
    assertThat(site.condition())
        .startsWith("false NoZoneFits")
        .contains(
            "bare has no NodeResourceTopology.",
            "shared has no CPUs to pin, which takes cpuManagerPolicy: static.",
            "loose has no topologyManagerPolicy: single-numa-node.",
            "old has no label feature.node.kubernetes.io/cpu-cpuid.AVX512BW.",
            "cordoned has the taint node.kubernetes.io/unschedulable.");
    assertThat(site.pass(600).podsMade()).as("it is not made again and again").isOne();

    site.addWith("single", Site.AVX512, "", "none", "31").pods.clear();
    assertThat(site.settle().nodes()).containsExactly("single");
  }

  @Test
  void aZoneSizeIsTheLargestThatGivesEveryLeafAZoneAndIsThenKept() {
    Site site =
        new Site(4, WHOLE, "")
            .add("a", "15", "16")
            .add("b", "55", "56")
            .add("c", "31", "32")
            .add("d");
    assertThat(site.settle().nodes()).containsExactly("b", "c", "b", "c");
    assertThat(site.sizes()).containsOnly("31 CPUs and 90Gi");

    site.add("e", "55", "56");
    assertThat(site.placement().status().zoneSize().cpus()).isEqualTo(31);
    site.want(4, "cpuClass: Skylake, " + WHOLE, "", "");
    assertThat(site.placement().status().zoneSize().cpus()).isEqualTo(55);
  }

  @Test
  void aZoneSizeLeavesTheNodeACpuAndCopiesASecondHost() {
    assertThat(new Site(2, WHOLE, "").add("a", "55", "55").settle().sizes())
        .containsOnly("54 CPUs and 90Gi");
    assertThat(new Site(2, WHOLE, "").add("a", "55", "56").add("b", "8").settle().sizes())
        .containsOnly("7 CPUs and 90Gi");
    assertThat(new Site(1, WHOLE, "").add("a", "1", "0").settle().sizes())
        .containsOnly("1 CPU and 90Gi");
  }

  @Test
  void withoutAnyTopologyTheKubeletJudges() {
    Site site =
        new Site(
                2,
                REQUIRED,
                "requests: {cpu: 1500m, memory: 1Gi}, limits: {memory: 2Gi, ephemeral-storage: 1Gi}")
            .add("a")
            .add("b");
    assertThat(site.settle().nodes()).containsExactly("a", "b");
    assertThat(site.sizes()).containsOnly("2 CPUs and 2Gi");
    assertThat(site.placement().shape().resources().getLimits()).containsKey("ephemeral-storage");
  }

  @Test
  void aWholeZoneThatIsRequiredWaitsForATopology() {
    Site site = new Site(1, WHOLE, "").add("a");
    assertThat(site.settle().pods).isEmpty();
    assertThat(site.condition())
        .endsWith("No node has a zone to size the leaves by. a has no NodeResourceTopology.");
    site.mayListNodes = false;
    assertThat(site.settle().condition()).contains("needs the right to list nodes");

    site.want(1, "numaPolicy: Preferred, wholeZone: true", THIRTY, "");
    assertThat(site.settle().sizes()).containsExactly("30 CPUs and 8Gi");
  }

  @Test
  void aLeafThatOnlyPrefersAZoneRunsWithoutAndSaysSo() {
    Site site =
        new Site(2, "numaPolicy: Preferred, wholeZone: true", THIRTY).add("a", "55", "56/0");
    assertThat(site.settle().sizes()).containsExactly("55 CPUs and 90Gi", "unpinned");
    assertThat(
            site.pods
                .get(leaf(1))
                .getSpec()
                .getContainers()
                .getFirst()
                .getResources()
                .getRequests())
        .containsEntry("cpu", new Quantity("29999m"));
    site.run(0, 55, "0", "0");
    site.add("a", "55/0", "56/0").run(1, 2, "0-1", "0-1");
    assertThat(site.condition())
        .startsWith("false RunningUnpinned: db-leaf-1 runs unpinned on a")
        .endsWith("a has no zone with that much free.");
    assertThat(site.placement().problem()).isEmpty();
    assertThat(site.placement().outdates(leaf(1))).isFalse();

    site.want(2, WHOLE, THIRTY, "");
    assertThat(site.placement().outdates(leaf(0))).isFalse();
    assertThat(site.placement().outdates(leaf(1))).isTrue();
    assertThat(site.placement().reasonToKeep(leaf(1))).isPresent();
  }

  @Test
  void aRestartedLeafGoesHomeWhileTheTopologyStillCountsItsLastPod() {
    Site site = new Site(2, REQUIRED, THIRTY).add("a", "55", "56").settle();
    site.run(0, 30, "0", "0");
    site.run(1, 30, "1", "1");
    site.add("a", "55/25", "56/26");
    assertThat(site.placement().reasonToKeep(leaf(1))).isEmpty();
    site.pods.remove(leaf(1));
    assertThat(site.settle().nodes()).containsExactly("a", "a");
  }

  @Test
  void aPreferredLeafIsStoppedToRunUnpinnedButNotForACpuClassThatNoNodeHas() {
    Site site = new Site(1, "numaPolicy: Preferred", THIRTY);
    site.addWith("a", "", "", "single-numa-node", "55", "56").settle().run(0, 30, "0", "0");
    site.want(1, "numaPolicy: Preferred", "requests: {cpu: 57}", "");
    assertThat(site.placement().reasonToKeep(leaf(0))).isEmpty();
    site.want(1, "cpuClass: Skylake, numaPolicy: Preferred", THIRTY, "");
    assertThat(site.placement().reasonToKeep(leaf(0)).orElseThrow()).contains("a has no label");
  }

  @Test
  void aLeafIsNotStoppedForASizeThatFitsNowhere() {
    Site site = new Site(1, REQUIRED, THIRTY).add("a", "55", "56").settle();
    site.run(0, 30, "0", "0");
    site.want(1, REQUIRED, "requests: {cpu: 57}", "");
    assertThat(site.placement().reasonToKeep(leaf(0)).orElseThrow())
        .contains("a has zones of at most 56 CPUs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          nodeSelector: {pool: db}                                              | b has the taint db.
          nodeSelector: {pool: none}                                            | No node matches spec.leaves.scheduling.
          tolerations: [{key: db, value: other}]                                | a has SMALL b has the taint db.
          tolerations: [{key: db, value: only}]                                 | a, b have SMALL
          tolerations: [{operator: Exists}]                                     | a, b have SMALL
          tolerations: [{operator: Exists, effect: NoExecute}]                  | a has SMALL b has the taint db.
          TERMS [{matchExpressions: [{key: pool, operator: DoesNotExist}]}]     | a has SMALL
          TERMS [{matchExpressions: [{key: rack, operator: Gt, values: ['3']}]}] | b has the taint db.
          TERMS [{}, {matchFields: [{key: metadata.name, operator: In, values: [a]}]}] | a has SMALL
          """)
  void onlyNodesThatTheSchedulerCouldChooseCount(String scheduling, String expected) {
    Site site =
        new Site(1, REQUIRED, THIRTY)
            .addWith("a", "rack: x", "", "none", "8")
            .addWith(
                "b",
                "pool: db, rack: '4'",
                "taints: [{key: db, value: only, effect: NoSchedule}]",
                "none",
                "8");
    site.want(
        1,
        REQUIRED,
        THIRTY,
        scheduling.replaceFirst(
            "TERMS (.*)",
            "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: $1}}}"));
    assertThat(site.condition())
        .endsWith(
            "of db-leaf-0. " + expected.replace("SMALL", "zones of at most 8 CPUs and 100Gi."));
  }

  @Test
  void everyTermOfTheUsersAffinityIsNarrowedAndAnEmptyOneStillMatchesNothing() {
    Site site =
        new Site(1, REQUIRED, THIRTY).add("a", "55", "56").add("b", "8").add("c", "55", "56");
    site.want(
        1,
        REQUIRED,
        THIRTY,
        """
        affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{},
          {matchFields: [{key: metadata.name, operator: In, values: [b]}]},
          {matchFields: [{key: metadata.name, operator: In, values: [c]}]}]}}}\
        """);
    assertThat(site.settle().nodes()).containsExactly("c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30  | 1   | 1   | true Pinned: Each leaf has CPUs of its own
          64  | 0   | 0   | true SharedCpus: db-leaf-0 asked for 30 of the CPUs and shares 64: a lacks cpuManagerPolicy: static.
          112 | 0-1 | 0-1 | false Misaligned: db-leaf-0 asked for 30 of the CPUs and shares 112: a lacks cpuManagerPolicy: static.
          30  | 0-1 | 0-1 | false Misaligned: db-leaf-0 has CPUs in NUMA nodes 0-1 and memory in 0-1: a lacks topologyManagerPolicy
          30  | 1   | 0-1 | false Misaligned: db-leaf-0 has CPUs in NUMA nodes 1 and memory in 0-1: a lacks memoryManagerPolicy: Static
          0   | ''  | ''  | false Misaligned: db-leaf-0 cannot read its processors
          """)
  void theConditionRestsOnWhatTheLeafReports(
      int cpus, String cpuNodes, String memoryNodes, String expected) {
    Site site = new Site(1, REQUIRED, THIRTY).add("a", "55", "56").settle();
    assertThat(site.condition()).startsWith("false AwaitingReports");
    site.run(0, cpus, cpuNodes, memoryNodes);
    assertThat(site.condition()).startsWith(expected);
  }

  @Test
  void theConditionMentionsCopiesThatMustShareAHost() {
    Site site = new Site(2, REQUIRED, THIRTY).add("a", "55", "56").settle();
    site.run(0, 30, "0", "0");
    site.run(1, 30, "1", "1");
    assertThat(site.condition()).startsWith("true Pinned").endsWith("copies share a host.");
  }

  @Test
  void withoutAPolicyOnlyTheCpuClassCounts() {
    Site site = new Site(1, "cpuClass: AVX2, numaPolicy: None", "requests: {cpu: 200m}");
    LeafPlacement placement = site.placement();
    assertThat(placement.shape().nodeSelector())
        .isEqualTo(Map.of("feature.node.kubernetes.io/cpu-cpuid.AVX2", "true"));
    assertThat(placement.shape().resources().getLimits()).isEmpty();
    assertThat(placement.alignment()).isEmpty();
    assertThat(site.create(leaf(0)).getSpec().getAffinity()).isNull();
  }
}
