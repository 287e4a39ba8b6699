package io.teraleaf.cluster.consensus;

import static io.teraleaf.cluster.consensus.Group.bytes;
import static io.teraleaf.cluster.consensus.Group.eventually;
import static io.teraleaf.cluster.consensus.Group.idsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.consensus.Consensus.Term;
import io.teraleaf.cluster.consensus.Group.Member;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.ErrorCode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the rest of a node may expect of either kind of seat. */
@Execution(ExecutionMode.CONCURRENT)
abstract class ConsensusContract {
  Group group;

  abstract Consensus.Factory factory();

  @BeforeEach
  void makeGroup(@TempDir Path root) {
    group = new Group(factory(), root);
  }

  @AfterEach
  void stopGroup() {
    group.close();
  }

  static void assertUnavailable(Runnable call) {
    assertThatThrownBy(call::run).hasFieldOrPropertyWithValue("code", ErrorCode.NODE_UNAVAILABLE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSoleVoterLeadsAtOnceAndRemembers(boolean hasHadOthers) {
    Member node = hasHadOthers ? group.startShrunk() : group.add().start();
    Term first = node.seat().term().orElseThrow();
    assertThat(first.read("a")).isEmpty();
    first.write("a", bytes("1"));
    first.write("a", bytes("2"));
    first.write("empty", new byte[0]);
    assertThatThrownBy(() -> first.write("a", new byte[Consensus.MAX_VALUE_BYTES + 1]))
        .hasMessageContaining("the limit is");
    first.confirm();
    node.stop();
    assertUnavailable(() -> first.write("a", bytes("3")));

    Term second = node.start().seat().term().orElseThrow();
    assertThat(second.number()).isGreaterThan(first.number());
    assertThat(second.read("a")).contains(bytes("2"));
    assertThat(second.read("empty")).contains(new byte[0]);
    assertThat(second.voters()).containsExactly(node.id());
  }

  @Test
  void aLeaderThatIsCutOffConfirmsNothingAndItsWriteIsLost() {
    group.startVoters(3);
    Member old = group.awaitLeader();
    Term deposed = old.term();
    deposed.write("a", bytes("kept"));
    deposed.confirm();
    old.cutOff = true;
    assertUnavailable(deposed::confirm);
    assertUnavailable(() -> deposed.write("a", bytes("lost")));
    assertThat(deposed.isOver()).isTrue();

    Member next = group.awaitLeader();
    assertThat(next.changes).hasPositiveValue();
    assertThat(next.term().number()).isGreaterThan(deposed.number());
    assertThat(next.term().read("a")).contains(bytes("kept"));
    next.term().write("b", bytes("later"));

    old.cutOff = false;
    handOver(old);
    assertThat(old.term().read("a")).contains(bytes("kept"));
    assertThat(old.term().read("b")).contains(bytes("later"));
    assertUnavailable(() -> deposed.write("a", bytes("stale")));
  }

  @Test
  void aWriteThatFailedMayStillTakeEffect() {
    group.startVoters(2);
    Member leader = group.awaitLeader();
    Term term = leader.term();
    leader.cutOff = true;
    assertUnavailable(() -> term.write("a", bytes("late")));
    leader.cutOff = false;
    assertThat(group.awaitLeader().term().read("a")).contains(bytes("late"));
  }

  @Test
  void votersFindEachOtherAtNewAddresses() {
    List<Member> voters = group.startVoters(3);
    group.awaitLeader().term().write("a", bytes("1"));
    Parallel.forEach(voters, Member::stop);
    voters.forEach(Member::start);
    Term term = group.awaitLeader().term();
    assertThat(term.read("a")).contains(bytes("1"));
    assertThat(term.voters()).containsExactlyInAnyOrderElementsOf(idsOf(voters));
  }

  @Test
  void aSeatThatWasRemovedCanVoteAndLeadAgain() {
    List<Member> voters = group.startVoters(3);
    Member removed = voters.getLast();
    group.setVoters(voters.subList(0, 1));
    Term term = voters.getFirst().term();
    term.write("a", bytes("missed"));
    assertThat(term.voters()).containsExactly(voters.getFirst().id());
    group.setVoters(voters);
    handOver(removed);
    assertThat(term.isOver()).isTrue();
    assertThat(removed.term().read("a")).contains(bytes("missed"));
  }

  @Test
  void aNewcomerThatDoesNotAnswerGetsNoVote() {
    Member founder = group.add().start();
    Member silent = group.add().start();
    assertThat(silent.leads()).isFalse();
    silent.cutOff = true;
    Term term = founder.term();
    term.write("a", bytes("before"));
    assertUnavailable(() -> term.setVoters(idsOf(List.of(founder, silent))));
    assertThat(term.voters()).containsExactly(founder.id());
    assertThat(founder.term()).isSameAs(term);
    assertThat(term.read("a")).contains(bytes("before"));
    term.write("a", bytes("after"));
  }

  /** A voter that is still catching up may refuse at first. */
  void handOver(Member successor) {
    eventually()
        .ignoreExceptions()
        .until(() -> {
          Member leader = group.awaitLeader();
          if (!leader.equals(successor)) {
            leader.term().handOver(successor.id());
          }
          return leader.equals(successor);
        });
  }
}
