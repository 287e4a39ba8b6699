package io.teraleaf.operator.plan;

import static io.teraleaf.operator.plan.FakeCluster.aggregator;
import static io.teraleaf.operator.plan.FakeCluster.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.Specs;
import io.teraleaf.operator.database.ListedNode;
import io.teraleaf.operator.database.Listing;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class ScalingTest {
  private final FakeCluster cluster = FakeCluster.running("leaves: {count: 4}", 2);

  private static Predicate<Plan> says(String words) {
    return plan -> plan.step() instanceof Step.Administer(String sql) && sql.startsWith(words);
  }

  @Test
  void aNewLeafIsGivenItsShare() {
    cluster.edit("leaves: {count: 6}");
    cluster.settle();
    assertThat(cluster.database.copiesOn(leaf(5))).isEqualTo(2);
    assertThat(cluster.stopped()).isEmpty();
  }

  @Test
  void noPodGoesBeforeItsPartitionsHaveMoved() {
    cluster.edit("leaves: {count: 2}");
    cluster.until(plan -> plan.step() instanceof Step.DeletePods);
    assertThat(cluster.database.copiesOn(leaf(3))).isZero();
    cluster.settle();
    assertThat(cluster.stopped()).containsExactly(leaf(3), leaf(2));
    assertThat(cluster.outages).isZero();
  }

  @Test
  void aLeafThatIsKilledWhileItDrainsReturnsAndFinishes() {
    FakeCluster single = FakeCluster.running("leaves: {count: 3}", 1);
    single.edit("leaves: {count: 2}");
    assertThat(single.reconcile()).matches(says("DRAIN"));
    single.deletePod(leaf(2));
    single.settle();
    assertThat(single.steps)
        .contains(new Step.CreatePod(leaf(2), false), new Step.DeleteClaim(leaf(2)));
  }

  @Test
  void allLeavingLeavesDrainAtOnceSoThatNothingLandsOnThem() {
    FakeCluster empty = new FakeCluster("leaves: {count: 4}");
    empty.settle();
    empty.edit("leaves: {count: 2}");
    assertThat(List.of(empty.reconcile(), empty.reconcile())).allMatch(says("DRAIN"));
    empty.database.create(2);
    assertThat(empty.database.copiesOn(leaf(2)) + empty.database.copiesOn(leaf(3))).isZero();
    empty.settle();
  }

  @Test
  void aDrainThatIsTakenBackKeepsTheVolume() {
    String volume = cluster.volumeOf(leaf(3));
    cluster.edit("leaves: {count: 3}");
    cluster.until(says("DRAIN"));
    cluster.edit("leaves: {count: 4}");
    cluster.settle();
    assertThat(cluster.volumeOf(leaf(3))).isEqualTo(volume);
    assertThat(cluster.stopped()).isEmpty();
  }

  @Test
  void theVolumeOfARemovedLeafNeverReturns() {
    String volume = cluster.volumeOf(leaf(3));
    cluster.edit("leaves: {count: 3}");
    cluster.until(says("REMOVE"));
    cluster.edit("leaves: {count: 4}");
    cluster.settle();
    assertThat(cluster.volumeOf(leaf(3))).isNotEqualTo(volume);
    assertThat(cluster.database.copiesOn(leaf(3))).isPositive();
  }

  @Test
  void fewerLeavesThanCopiesTakeAnExplicitNumberOfCopies() {
    cluster.edit("leaves: {count: 1}");
    cluster.run(10);
    assertThat(cluster.steps).isEmpty();
    assertThat(cluster.assessment().degraded().reason()).isEqualTo("TooFewLeaves");
    cluster.edit("copies: 1");
    cluster.settle();
    assertThat(cluster.database.copiesOn(leaf(0))).isEqualTo(6);
  }

  @Test
  void aggregatorsComeAndGoWithoutAnOutage() {
    cluster.edit("aggregators: {count: 5}");
    cluster.settle();
    cluster.edit("aggregators: {count: 1}");
    cluster.settle();
    assertThat(cluster.stopped())
        .containsExactly(aggregator(4), aggregator(3), aggregator(2), aggregator(1));
    assertThat(cluster.outages).isZero();
  }

  @Test
  void aClaimIsKeptIfItsNodeMayBeListedUnderAnotherHost() {
    var stranger =
        new ListedNode(
            "id",
            "10.0.0.7",
            true,
            ListedNode.Duty.SERVING,
            false,
            3,
            0,
            ListedNode.Objection.LAST_COPY,
            "");
    var state =
        new SeatState(
            leaf(2),
            false,
            Optional.empty(),
            Optional.of(new ClaimState(1, 1, false, false, false, Optional.empty())),
            Optional.empty());
    Function<List<ListedNode>, Optional<Step>> next =
        nodes ->
            new Retirement(
                    Specs.cluster().getSpec(),
                    new Listing(nodes, List.of(), new FakeAccounts().listing()),
                    List.of(state))
                .clearAway()
                .map(Plan::step);
    assertThat(next.apply(List.of())).contains(new Step.DeleteClaim(leaf(2)));
    assertThat(next.apply(List.of(stranger))).isEmpty();
  }

  @Test
  void aLeafThatNeverJoinedGoesEvenWhileAnotherIsDown() {
    cluster.recovering.addAll(List.of(leaf(0), leaf(4)));
    cluster.deletePod(leaf(0));
    cluster.edit("leaves: {count: 5}");
    cluster.run(20);
    cluster.edit("leaves: {count: 4}");
    cluster.run(5);
    assertThat(cluster.steps).endsWith(new Step.DeletePods(leaf(4)), new Step.DeleteClaim(leaf(4)));
  }
}
