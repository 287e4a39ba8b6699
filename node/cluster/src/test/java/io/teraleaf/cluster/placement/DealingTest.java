package io.teraleaf.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.core.hardware.TwoSocketHost;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DealingTest {
  private final ModelCluster cluster = new ModelCluster(1);

  @Test
  void sixteenLeavesOnEightHostsShareEvenlyWithCopiesApart(@TempDir Path files) {
    TwoSocketHost host = new TwoSocketHost(files);
    IntStream.range(0, 16)
        .forEach(leaf -> cluster.join("host" + leaf / 2, "", host.leafOnSocket(leaf % 2)));
    Redundancy redundancy =
        Dealing.redundancy(cluster.catalog(), OptionalInt.empty(), OptionalInt.empty());
    assertThat(Dealing.choose(cluster.catalog(), OptionalInt.empty(), redundancy)).hasSize(448);
    cluster.create("d", 448, redundancy.replicas());

    assertThat(cluster.copies("d")).containsOnly(56);
    assertThat(cluster.primaries("d")).containsOnly(28);
    assertThat(cluster.placements("d"))
        .allMatch(each ->
            each.copies().stream().map(leaf -> cluster.node(leaf).host()).distinct().count() == 2);

    cluster.settle();
    cluster.stop(cluster.catalog().leaves().getFirst().id());
    cluster.plan();
    assertThat(Collections.max(cluster.primaries("d")))
        .as("many leaves bear the loss")
        .isLessThanOrEqualTo(33);
  }

  @Test
  void sharesAreInProportionToCores() {
    List.of(2, 2, 4, 4).forEach(cores -> cluster.join("", "", cores));
    cluster.create("d", 12, 2);
    assertThat(cluster.copies("d")).containsExactly(4, 4, 8, 8);
    assertThat(cluster.primaries("d")).containsExactly(2, 2, 4, 4);
  }

  @Test
  void copiesLieInDifferentZonesEvenIfThatIsUneven() {
    List.of("a", "b", "c").forEach(host -> cluster.join(host, "east", 1));
    cluster.join("d", "west", 1);
    cluster.create("d", 12, 2);
    assertThat(cluster.copies("d")).containsExactly(4, 4, 4, 12);
    assertThat(cluster.primaries("d")).containsOnly(3);
  }

  @Test
  void copiesShareAHostIfThereIsNoOther() {
    List.of(1, 2).forEach(_ -> cluster.join("only", "", 1));
    cluster.create("d", 4, 2);
    assertThat(cluster.copies("d")).containsExactly(4, 4);
  }

  @Test
  void smallDatabasesTakeTurns() {
    List<UUID> leaves = cluster.join(3);
    List<String> names = List.of("a", "b", "c");
    names.forEach(name -> cluster.create(name, 1, 2));
    assertThat(leaves).allMatch(leaf -> cluster.catalog().partitionsOn(leaf).size() == 2);
  }

  @Test
  void aDatabaseMadeDuringARestartGetsItsSecondCopyLater() {
    UUID absent = cluster.join(2).getLast();
    cluster.stop(absent);
    assertThat(Dealing.redundancy(cluster.catalog(), OptionalInt.empty(), OptionalInt.empty()))
        .isEqualTo(new Redundancy(2, 1));
    cluster.create("d", 4, 2);
    cluster.settle();
    assertThat(cluster.copies("d")).containsExactly(4, 0);
    cluster.start(absent);
    cluster.settle();
    assertThat(cluster.copies("d")).containsExactly(4, 4);
    assertThat(cluster.primaries("d")).containsExactly(2, 2);
  }

  @Test
  void needsAsManyLeavesOnlineAsMustBeInSync() {
    cluster.stop(cluster.join(2).getLast());
    assertThatThrownBy(
            () -> Dealing.choose(cluster.catalog(), OptionalInt.empty(), new Redundancy(2, 2)))
        .hasMessageContaining("needs 2 of the leaves to be online");
  }
}
