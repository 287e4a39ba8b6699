package io.teraleaf.operator.plan;

import static io.teraleaf.operator.plan.FakeCluster.aggregator;
import static io.teraleaf.operator.plan.FakeCluster.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VolumesTest {
  private final FakeCluster cluster = FakeCluster.running("", 2);

  @Test
  void claimsGrowInPlaceAndNeverShrink() {
    cluster.edit("leaves: {storage: {size: 5Gi}}");
    cluster.settle();
    cluster.edit("leaves: {storage: {size: 2Gi}}");
    cluster.settle();
    assertThat(cluster.steps)
        .containsExactly(new Step.GrowClaim(leaf(0), "5Gi"), new Step.GrowClaim(leaf(1), "5Gi"));
  }

  @Test
  void aClaimThatCannotGrowIsReportedAndHoldsNothingUp() {
    cluster.refused = step -> step instanceof Step.GrowClaim;
    cluster.edit("image: v2, leaves: {storage: {size: 5Gi}}");
    cluster.until(plan -> plan.step() == Step.Idle.BLOCKED);
    assertThat(cluster.assessment().degraded().reason()).isEqualTo("Refused");
    assertThat(cluster.stopped()).hasSize(3);
    assertThat(cluster.steps)
        .noneMatch(step -> step instanceof Step.DeleteClaim || step instanceof Step.CreateClaim);
  }

  @Test
  void aWrongClassAtCreationIsMendedByAnEdit() {
    String classes =
        "aggregators: {storage: {storageClassName: %1$s}}, leaves: {storage: {storageClassName: %1$s}}";
    FakeCluster fresh = new FakeCluster(classes.formatted(FakeCluster.MISSING_CLASS));
    fresh.run(20);
    assertThat(fresh.steps).noneMatch(step -> step instanceof Step.DeleteClaim);
    assertThat(fresh.assessment().ready().holds()).isFalse();

    fresh.edit(classes.formatted("null"));
    fresh.settle();
  }

  @Test
  void aChangeOfClassReplacesOnlyAClaimThatNeverHadAVolume() {
    cluster.edit(
        "leaves: {count: 3, storage: {storageClassName: " + FakeCluster.MISSING_CLASS + "}}");
    cluster.run(20);
    cluster.edit("leaves: {storage: {storageClassName: other}}");
    cluster.settle();

    assertThat(cluster.steps)
        .filteredOn(step -> step instanceof Step.DeleteClaim)
        .containsExactly(new Step.DeleteClaim(leaf(2)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          teraleaf.io/revision: a | storageClassName: fast   | a
          teraleaf.io/revision: a | volumeName: bound        |
          teraleaf.io/revision: a | dataSource: {name: s}    |
          teraleaf.io/revision: a | dataSourceRef: {name: s} |
          teraleaf.io/revision: a | selector: {}             |
          made-by: hand           | storageClassName: fast   |
          """)
  void aClaimThatMayLeadToDataIsNeverTakenForUnmet(String annotation, String spec, String unmet) {
    String yaml =
        "metadata: {annotations: {%s}}\nspec: {resources: {}, %s}".formatted(annotation, spec);
    PersistentVolumeClaim claim =
        new KubernetesSerialization().unmarshal(yaml, PersistentVolumeClaim.class);

    assertThat(ClaimState.of(claim).unmetRevision()).isEqualTo(Optional.ofNullable(unmet));
  }

  @Test
  void aLeafWithoutPodAndClaimIsRebuilt() {
    cluster.deleteClaim(leaf(1));
    cluster.deletePod(leaf(1));
    cluster.settle();
    assertThat(cluster.database.copiesOn(leaf(1))).isEqualTo(6);
    assertThat(cluster.outages).isZero();
  }

  @Test
  void claimsThatAreAllDeletedAreReplacedOneByOne() {
    cluster.deleteClaim(leaf(0));
    cluster.deleteClaim(leaf(1));
    cluster.settle();
    assertThat(cluster.steps)
        .contains(new Step.CreateClaim(leaf(0)), new Step.CreateClaim(leaf(1)));
    assertThat(cluster.outages).isZero();
  }

  @Test
  void aPodThatIsMadeJustBeforeItsClaimIsDeletedDoesNotHoldIt() {
    cluster.deletePod(leaf(1));
    cluster.until(plan -> plan.step() instanceof Step.CreatePod);
    cluster.deleteClaim(leaf(1));
    cluster.settle();
    assertThat(cluster.steps).contains(new Step.CreateClaim(leaf(1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "image: v2", "hibernate: true", "tls: {enabled: false}"})
  void thePodThatHoldsTheLastCopyOnADeletedClaimIsNeverStopped(String change) {
    FakeCluster single = FakeCluster.running("", 1);
    single.deleteClaim(leaf(1));
    single.edit(change);
    single.run(20);
    assertThat(single.steps).isEmpty();
    assertThat(single.assessment().degraded().reason()).isEqualTo("VolumeAtRisk");
  }

  @Test
  void aSecondAggregatorSavesTheCatalogFromADeletedClaim() {
    cluster.deleteClaim(aggregator(0));
    assertThat(cluster.turn().reason()).isEqualTo("VolumeAtRisk");
    cluster.edit("aggregators: {count: 2}");
    cluster.settle();
    assertThat(cluster.outages).isZero();
  }

  @Test
  void theFirstAggregatorJoinsAgainWithAnEmptyVolume() {
    FakeCluster three = FakeCluster.running("aggregators: {count: 3}", 2);
    three.deleteClaim(aggregator(0));
    three.deletePod(aggregator(0));
    three.settle();
    assertThat(three.steps).contains(new Step.CreatePod(aggregator(0), false));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theOnlyAggregatorNeverFoundsASecondCluster(boolean reapplied) {
    cluster.deleteClaim(aggregator(0));
    cluster.deletePod(aggregator(0));
    if (reapplied) {
      cluster.reapply();
    }
    cluster.run(200);
    assertThat(cluster.steps)
        .contains(new Step.CreatePod(aggregator(0), false))
        .noneMatch(step -> step instanceof Step.DeleteClaim);
    assertThat(cluster.assessment().ready().holds()).isFalse();
    assertThat(cluster.assessment().degraded().message()).contains("not founded again");
  }

  @Test
  void aSmallerResourceOverKeptVolumesStartsThemAllAndThenDrains() {
    FakeCluster large = FakeCluster.running("aggregators: {count: 3}, leaves: {count: 4}", 1);
    large.reapply();
    large.edit("aggregators: {count: 1}, leaves: {count: 2}");
    large.settle();
    assertThat(large.database.copiesOn(leaf(0)) + large.database.copiesOn(leaf(1))).isEqualTo(6);
    assertThat(large.steps).noneMatch(step -> step instanceof Step.CreateClaim);
  }
}
