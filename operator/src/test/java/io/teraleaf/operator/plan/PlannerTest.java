package io.teraleaf.operator.plan;

import static io.teraleaf.operator.plan.FakeCluster.aggregator;
import static io.teraleaf.operator.plan.FakeCluster.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.report.Finding;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  @Test
  void theFounderStartsAloneAndReadyWaitsForEveryLeaf() {
    FakeCluster cluster = new FakeCluster("aggregators: {count: 3}");
    cluster.recovering.addAll(List.of(aggregator(0), leaf(1)));
    cluster.run(20);
    assertThat(cluster.steps)
        .containsExactly(
            new Step.CreateClaim(aggregator(0)),
            new Step.CreatePod(aggregator(0), true),
            new Step.TellZone(aggregator(0)));
    cluster.recovering.remove(aggregator(0));
    cluster.run(30);
    assertThat(cluster.assessment().ready())
        .isEqualTo(Finding.no("Starting", "4 of 5 nodes are up"));
    assertThat(cluster.assessment().degraded().holds()).isFalse();
    cluster.recovering.clear();
    cluster.settle();
  }

  @Test
  void aSettledClusterIsLeftAlone() {
    FakeCluster cluster = FakeCluster.running("", 2);
    cluster.run(300);
    assertThat(cluster.steps).isEmpty();
  }

  @Test
  void hibernationKeepsTheVolumes() {
    FakeCluster cluster = FakeCluster.running("", 2);
    cluster.edit("hibernate: true");
    cluster.settle();
    assertThat(cluster.assessment().ready().reason()).isEqualTo("Hibernated");
    assertThat(cluster.assessment().degraded().holds()).isFalse();
    cluster.edit("hibernate: false");
    cluster.settle();
    assertThat(cluster.steps).noneMatch(step -> step instanceof Step.CreateClaim);
  }

  @Test
  void aPausedClusterIsOnlyReportedOn() {
    FakeCluster cluster = FakeCluster.running("", 2);
    cluster.edit("paused: true, image: v2");
    cluster.evict(leaf(0));
    cluster.run(20);
    assertThat(cluster.steps).isEmpty();
    assertThat(cluster.assessment().degraded())
        .isEqualTo(Finding.yes("NodeDown", "db-leaf-0 is down"));
    cluster.edit("paused: false");
    cluster.settle();
  }

  @Test
  void aRefusedPodDoesNotKeepAnotherFromReturning() {
    FakeCluster cluster = FakeCluster.running("", 2);
    cluster.refused = new Step.CreatePod(aggregator(1), false)::equals;
    cluster.edit("aggregators: {count: 2}");
    cluster.evict(leaf(1));
    cluster.run(20);
    assertThat(cluster.steps).contains(new Step.CreatePod(leaf(1), false));
    assertThat(cluster.assessment().degraded().reason()).isEqualTo("Refused");
  }

  /** The operator is away for a while at every other step of the change. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "image: v2",
        "leaves: {count: 5}",
        "leaves: {count: 2}",
        "aggregators: {count: 1}",
        "aggregators: {count: 5}",
        "copies: 3",
        "hibernate: true",
        "tls: {enabled: false}",
        "leaves: {storage: {size: 2Gi}}"
      })
  void aChangeEndsAlikeWhereverTheOperatorIsKilled(String change) {
    FakeCluster undisturbed = FakeCluster.running("aggregators: {count: 3}, leaves: {count: 3}", 2);
    undisturbed.edit(change);
    undisturbed.settle();
    assertThat(undisturbed.steps).isNotEmpty();
    for (int taken = 1; taken <= undisturbed.steps.size(); taken += 2) {
      FakeCluster cluster = FakeCluster.running("aggregators: {count: 3}, leaves: {count: 3}", 2);
      cluster.edit(change);
      int steps = taken;
      cluster.until(plan -> cluster.steps.size() >= steps || plan.step() == Step.Idle.REST);
      IntStream.range(0, 20).forEach(_ -> cluster.tick());
      cluster.settle();
      assertThat(cluster.stopped()).isEqualTo(undisturbed.stopped());
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("planner.seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyEditsAmidCrashesConvergeAndLoseNothing(int seed) {
    Random random = new Random(seed);
    FakeCluster cluster = FakeCluster.running("leaves: {count: 3}", 2);
    for (int event = 0; event < 20; event++) {
      switch (random.nextInt(9)) {
        case 0, 1 -> cluster.edit("leaves: {count: %d}".formatted(random.nextInt(3, 7)));
        case 2 -> cluster.edit("aggregators: {count: %d}".formatted(random.nextInt(1, 6)));
        case 3 ->
            cluster.edit(
                "image: " + List.of("v1", "v2", FakeCluster.CRASHING).get(random.nextInt(3)));
        case 4 -> cluster.edit("copies: " + random.nextInt(1, 4));
        case 5 -> cluster.edit("hibernate: " + (random.nextInt(4) == 0));
        case 6 -> cluster.deletePod(leaf(random.nextInt(6)));
        case 7 -> cluster.deletePod(aggregator(random.nextInt(3)));
        default -> cluster.reapply();
      }
      for (int turn = random.nextInt(40); turn > 0; turn--) {
        if (random.nextBoolean()) {
          cluster.reconcile();
        } else {
          cluster.tick();
        }
      }
    }
    cluster.edit("image: v3, hibernate: false");
    cluster.settle();
  }
}
