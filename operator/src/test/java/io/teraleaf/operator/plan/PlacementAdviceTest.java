package io.teraleaf.operator.plan;

import static io.teraleaf.operator.plan.FakeCluster.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.model.Seat;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlacementAdviceTest {
  private static final Optional<String> REASON = Optional.of("for a reason");

  private final FakeCluster cluster =
      FakeCluster.running("aggregators: {count: 3}, leaves: {count: 3}", 2);

  private static final class Advice implements PlacementAdvice {
    final Set<Seat> waiting = new HashSet<>();
    final Set<Seat> rejected = new HashSet<>();
    final Set<Seat> due = new HashSet<>();
    final Set<Seat> outdated = new HashSet<>();
    final Set<Seat> kept = new HashSet<>();

    @Override
    public Optional<String> reasonToWait(Seat seat) {
      return REASON.filter(_ -> waiting.contains(seat));
    }

    @Override
    public boolean isRejected(Seat seat) {
      return rejected.contains(seat);
    }

    @Override
    public Optional<String> reasonToReplace(Seat seat) {
      return REASON.filter(_ -> due.contains(seat));
    }

    @Override
    public boolean outdates(Seat seat) {
      return outdated.contains(seat);
    }

    @Override
    public Optional<String> reasonToKeep(Seat seat) {
      return REASON.filter(_ -> kept.contains(seat));
    }
  }

  private final Advice advice = new Advice();

  @BeforeEach
  void takeAdvice() {
    cluster.advise(advice);
  }

  @Test
  void aRejectedPodStaysUntilItIsDue() {
    advice.rejected.add(leaf(1));
    cluster.evict(leaf(1));
    cluster.run(20);
    assertThat(cluster.steps).isEmpty();
    advice.due.add(leaf(1));
    assertThat(cluster.turn().step()).isEqualTo(new Step.DeletePods(leaf(1)));
  }

  @Test
  void aNewSpecDoesNotWaitForTheOldOnesDelay() {
    advice.rejected.add(leaf(1));
    cluster.evict(leaf(1));
    cluster.edit("leaves: {resources: {requests: {cpu: 1}}}");
    cluster.advise(advice);
    assertThat(cluster.turn().step()).isEqualTo(new Step.DeletePods(leaf(1)));
  }

  @Test
  void aLeafThatMustWaitHoldsUpNoOther() {
    advice.waiting.add(leaf(0));
    cluster.deletePod(leaf(0));
    cluster.deletePod(leaf(1));
    cluster.run(20);
    assertThat(cluster.steps)
        .contains(new Step.CreatePod(leaf(1), false))
        .doesNotContain(new Step.CreatePod(leaf(0), false));
    advice.waiting.clear();
    cluster.settle();
  }

  @Test
  void aLeafIsRestartedOnlyOnceItsSuccessorHasAPlace() {
    advice.outdated.add(leaf(2));
    advice.kept.add(leaf(2));
    cluster.run(20);
    assertThat(cluster.steps).isEmpty();
    assertThat(cluster.assessment().degraded().message())
        .isEqualTo("Not restarting pod db-leaf-2. for a reason");
    advice.kept.clear();
    cluster.until(plan -> plan.step().equals(new Step.RestartPod(leaf(2))));
    advice.outdated.clear();
    cluster.settle();
    assertThat(cluster.stopped()).containsExactly(leaf(2));
  }
}
