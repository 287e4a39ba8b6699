package io.teraleaf.operator.numa;

import static io.teraleaf.operator.numa.Site.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.crds.cluster.PlacementStatus;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RejectionsTest {
  private static final String THIRTY = "requests: {cpu: 30, memory: 8Gi}";

  @ParameterizedTest
  @CsvSource({
    "Required, TopologyAffinityError",
    "Required, SMTAlignmentError",
    "None, UnexpectedAdmissionError",
    "None, OutOfcpu"
  })
  void retriesBackOffAndAvoidEveryNodeThatSaidNo(String policy, String reason) {
    Site site = new Site(1, "numaPolicy: " + policy, THIRTY).add("a").add("b").add("c").settle();
    site.reject(0, reason);
    assertThat(site.settle().placement().problem().orElseThrow().message())
        .startsWith("The kubelet of a rejected db-leaf-0 with " + reason + ": no room.");
    assertThat(site.pass(4).nodes()).containsExactly("a");
    assertThat(site.pass(1).nodes()).containsExactly("b");

    site.pass(3600).reject(0, reason);
    assertThat(site.settle().pass(9).nodes()).containsExactly("b");
    assertThat(site.pass(1).nodes()).containsExactly("c");

    site.run(0, 30, "0", "0");
    assertThat(site.placement().problem()).isEmpty();
    assertThat(site.pass(30).placement().status()).isEqualTo(PlacementStatus.NONE);
  }

  @Test
  void theOnlyNodeIsTriedAgainAtLeastEverySixMinutes() {
    Site site = new Site(1, "numaPolicy: Required", THIRTY).add("a").settle();
    List<Integer> waits = new ArrayList<>();
    for (int attempt = 0; attempt < 8; attempt++) {
      site.reject(0, "TopologyAffinityError");
      assertThat(site.settle().condition()).startsWith("false Rejected: The kubelet of a");
      int seconds = 0;
      while (site.placement().isRejected(leaf(0)) || site.nodes().contains("-")) {
        site.pass(5);
        seconds += 5;
      }
      waits.add(seconds);
    }
    assertThat(waits).containsExactly(35, 40, 50, 70, 110, 190, 330, 330);
    assertThat(site.placement().status().rejections()).hasSize(1);
  }

  @Test
  void aLeafThatPrefersPinningGivesUpAfterTwoRejections() {
    Site site = new Site(1, "numaPolicy: Preferred", THIRTY).add("a").add("b").add("c").settle();
    site.reject(0, "TopologyAffinityError");
    assertThat(site.settle().pass(5).sizes()).containsExactly("30 CPUs and 8Gi");
    site.reject(0, "TopologyAffinityError");
    assertThat(site.settle().pass(10).sizes()).containsExactly("unpinned");
    assertThat(site.nodes()).containsExactly("a");
  }

  @Test
  void aLeafThatPrefersPinningGivesUpWhenTheSchedulerFindsNoNode() {
    Site site = new Site(1, "numaPolicy: Preferred", THIRTY).add("a", "55", "56");
    Site.findNoNode(site.create(leaf(0)));
    assertThat(site.condition()).startsWith("false Unschedulable").contains("0/9 nodes");
    assertThat(site.pass(59).sizes()).containsExactly("30 CPUs and 8Gi");
    assertThat(site.pass(1).sizes()).containsExactly("unpinned");
  }

  @Test
  void aRejectionKeepsNewLeavesOffTheNodeButNotItsOwn() {
    Site site = new Site(2, "numaPolicy: None", THIRTY).add("a").add("b").settle();
    site.run(0, 30, "0", "0");
    site.reject(1, "OutOfcpu");
    site.pods.remove(leaf(0));
    site.want(3, "numaPolicy: None", THIRTY, "");
    assertThat(site.settle().nodes()).containsExactly("a", "a", "b");
  }

  @Test
  void aPodThatFailedOtherwiseIsNoRejection() {
    Site site = new Site(1, "numaPolicy: Required", THIRTY).add("a").settle();
    site.reject(0, "Evicted");
    site.pods.get(leaf(0)).getStatus().setMessage("The node was low on resource: memory.");
    assertThat(site.placement().status()).isEqualTo(PlacementStatus.NONE);
  }
}
