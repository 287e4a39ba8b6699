package io.teraleaf.operator.plan;

import static io.teraleaf.operator.plan.FakeCluster.aggregator;
import static io.teraleaf.operator.plan.FakeCluster.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.model.Seat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollTest {
  private final FakeCluster cluster =
      FakeCluster.running("aggregators: {count: 3}, leaves: {count: 3}", 2);

  @Test
  void leavesGoFirstAndTheLeaderLastEachAfterAHandover() {
    assertThat(cluster.database.leader()).isEqualTo(aggregator(0));
    cluster.edit("image: v2");
    cluster.settle();
    assertThat(cluster.stopped())
        .containsExactly(leaf(0), leaf(1), leaf(2), aggregator(1), aggregator(2), aggregator(0));
    assertThat(cluster.outages).isZero();
    for (int index = 0; index < cluster.steps.size(); index++) {
      if (cluster.steps.get(index) instanceof Step.RestartPod(Seat seat)) {
        assertThat(cluster.steps.get(index - 1).toString())
            .contains("HAND OVER " + seat.role() + " '" + cluster.volumeOf(seat) + "'");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {FakeCluster.CRASHING, FakeCluster.HANGING})
  void aBadImageTakesOnePodDownAndARevertHealsIt(String image) {
    cluster.edit("image: " + image);
    cluster.run(100);
    assertThat(cluster.stopped()).containsExactly(leaf(0));
    assertThat(cluster.assessment().ready().holds()).isTrue();
    assertThat(cluster.assessment().degraded().message()).contains("db-leaf-0");
    cluster.edit("image: v1");
    cluster.settle();
    assertThat(cluster.stopped()).containsExactly(leaf(0), leaf(0));
    assertThat(cluster.outages).isZero();
  }

  @Test
  void aCrashElsewhereDoesNotSpreadABadImage() {
    cluster.edit("image: " + FakeCluster.CRASHING);
    cluster.run(20);
    cluster.crash(leaf(1));
    cluster.run(20);
    assertThat(cluster.stopped()).containsExactly(leaf(0));
  }

  @Test
  void aBadImageAtCreationIsMendedByAnEdit() {
    FakeCluster fresh = new FakeCluster("image: " + FakeCluster.CRASHING);
    fresh.run(20);
    assertThat(fresh.assessment().degraded().reason()).isEqualTo("PodCrashing");
    fresh.edit("image: v1");
    fresh.settle();
    assertThat(fresh.stopped()).containsExactly(aggregator(0));
  }

  @Test
  void allPodsReachTheLastRevision() {
    cluster.edit("image: v2");
    cluster.until(_ -> cluster.stopped().size() == 3);
    cluster.edit("image: v3");
    cluster.settle();
    assertThat(cluster.stopped()).hasSize(8);
    assertThat(cluster.outages).isZero();
  }

  @Test
  void aHandoverThatIsTakenBackEnds() {
    cluster.edit("image: v2");
    cluster.turn();
    cluster.edit("image: v1");
    cluster.settle();
    assertThat(cluster.steps).hasSize(2).last().asString().contains("RESUME LEAF");
  }

  @Test
  void aLostVolumeIsRepairedBeforeTheRoll() {
    cluster.deleteClaim(leaf(2));
    cluster.deletePod(leaf(2));
    cluster.edit("restartToken: a");
    cluster.until(plan -> plan.reason().equals("Repairing"));
    assertThat(cluster.steps).noneMatch(step -> step instanceof Step.Administer);
    cluster.settle();
    assertThat(cluster.stopped()).hasSize(5).doesNotContain(leaf(2));
    assertThat(cluster.outages).isZero();
  }

  @Test
  void withOneCopyThePolicyDecidesAndAConditionSaysSo() {
    FakeCluster single = FakeCluster.running("aggregators: {count: 2}, downtimePolicy: Wait", 1);
    single.edit("image: v2");
    single.run(10);
    assertThat(single.steps).isEmpty();
    assertThat(single.assessment().degraded().reason()).isEqualTo("DowntimeNotAllowed");
    assertThat(single.assessment().degraded().message()).contains("'shop'", "spec.copies");
    single.edit("downtimePolicy: Allow");
    assertThat(single.turn()).matches(Assessment::interruptsService);
    assertThat(single.assessment().progressing().reason()).isEqualTo("RollingWithDowntime");
    single.settle();
    assertThat(single.stopped()).hasSize(4);
  }

  @Test
  void moreCopiesAndAggregatorsUnblockARollWithoutDowntime() {
    FakeCluster single = FakeCluster.running("downtimePolicy: Wait", 1);
    single.edit("image: v2, copies: 2");
    assertThat(single.until(plan -> plan.step() == Step.Idle.BLOCKED).message())
        .contains("only aggregator");
    single.edit("aggregators: {count: 2}");
    single.settle();
    assertThat(single.outages).isZero();
  }

  @Test
  void aLeafThatRecoversForTenMinutesIsLeftAlone() {
    cluster.recovering.add(leaf(1));
    cluster.deletePod(leaf(1));
    cluster.run(600);
    assertThat(cluster.stopped()).isEmpty();
  }

  @Test
  void leavesWithoutALeaderAreNotTakenForBroken() {
    cluster.recovering.addAll(List.of(aggregator(0), aggregator(1)));
    cluster.recovering.forEach(cluster::deletePod);
    cluster.edit("settings: {bufferRows: 4096}");
    cluster.run(600);
    assertThat(cluster.stopped()).isEmpty();
  }

  @Test
  void aRequestedRestartHappensOnce() {
    cluster.edit("restartToken: monday");
    cluster.settle();
    cluster.run(100);
    assertThat(cluster.stopped()).hasSize(6).doesNotHaveDuplicates();
  }

  @Test
  void aPodThatWouldBeRefusedStopsNothing() {
    cluster.refused = step -> step instanceof Step.RestartPod;
    cluster.edit("image: v2");
    cluster.run(10);
    assertThat(cluster.stopped()).isEmpty();
    assertThat(cluster.assessment().degraded().reason()).isEqualTo("Refused");
  }

  @Test
  void aChangeOfTlsStopsAllPodsTogether() {
    cluster.edit("tls: {enabled: false}");
    assertThat(cluster.turn()).matches(Assessment::interruptsService);
    assertThat(cluster.stopped()).hasSize(6);
    cluster.settle();
    assertThat(cluster.stopped()).hasSize(6);
  }
}
