package io.teraleaf.cluster.consensus;

import static io.teraleaf.cluster.consensus.Group.bytes;
import static io.teraleaf.cluster.consensus.Group.eventually;
import static io.teraleaf.cluster.consensus.Group.idsOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.consensus.Consensus.Term;
import io.teraleaf.cluster.consensus.Group.Member;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.junit.jupiter.api.Test;

class RatisConsensusTest extends ConsensusContract {
  @Override
  Consensus.Factory factory() {
    return RatisConsensus.FACTORY;
  }

  @Test
  void theLogIsPurgedAndANewVoterOfAnIdleGroupIsSentTheSnapshot() throws IOException {
    Member founder = group.startShrunk();
    byte[] large = writeUntilPurged(founder);
    founder.stop();
    assertThat(founder.start().term().read("large")).contains(large);

    Member newcomer = group.add().start();
    group.setVoters(List.of(founder, newcomer));
    handOver(newcomer);
    assertThat(newcomer.term().read("large")).contains(large);
    group.setVoters(List.of(newcomer));
    founder.stop();
    newcomer.stop();
    assertThat(newcomer.start().term().read("large")).contains(large);
  }

  @Test
  void aLeaderIsElectedAfterOneWasLostAsItAddedVoters() {
    List<Member> all = List.of(group.add().start(), group.add().start(), group.add().start());
    all.forEach(node -> node.loses = RatisConsensusTest::isAppendForAVoter);
    Term term = all.getFirst().term();
    term.write("a", bytes("1"));
    CompletableFuture<Void> adding =
        CompletableFuture.runAsync(() -> term.setVoters(idsOf(all)), Thread::startVirtualThread);
    eventually().until(() -> term.voters().size() == 3);
    Parallel.forEach(all, Member::stop);
    assertThatThrownBy(adding::join).hasMessageContaining("the voters could not be changed");
    all.forEach(node -> node.start().loses = _ -> false);
    assertThat(group.awaitLeader().term().read("a")).contains(bytes("1"));
  }

  private static boolean isAppendForAVoter(ByteReader request) {
    try {
      if (request.readEnum(PeerRpc.Call.class) != PeerRpc.Call.APPEND) {
        return false;
      }
      AppendEntriesRequestProto append = AppendEntriesRequestProto.parseFrom(request.readBytes());
      return !append.getInitializing()
          || append.getEntriesList().stream()
              .anyMatch(entry -> entry.getConfigurationEntry().getOldPeersCount() > 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aSeatWhoseLogFailedLeadsAgainOnceItCanWrite() throws IOException {
    Member node = group.startShrunk();
    Term failed = node.term();
    failed.write("a", bytes("kept"));
    // The next log file, whichever entry starts it, cannot be made.
    Path log = file(node, "raft-meta").getParent();
    List<Path> obstacles = new ArrayList<>();
    for (int index = 0; index < 30; index++) {
      Path next = log.resolve("log_inprogress_" + index);
      if (!Files.exists(next)) {
        obstacles.add(Files.createSymbolicLink(next, log.resolve("no/such/file")));
      }
    }
    assertUnavailable(() -> failed.write("a", new byte[6 * RatisSettings.PART_BYTES]));
    assertThat(failed.isOver()).isTrue();
    for (Path obstacle : obstacles) {
      if (Files.isSymbolicLink(obstacle)) {
        Files.delete(obstacle);
      }
    }
    assertThat(node.term().read("a")).contains(bytes("kept"));
    node.term().write("a", bytes("next"));
  }

  @Test
  void votersThatCouldNotStoreATermElectOnceTheyCan() throws IOException {
    List<Member> voters = group.startVoters(2);
    List<Path> obstacles = new ArrayList<>();
    for (Member voter : voters) {
      obstacles.add(
          Files.createDirectories(
              file(voter, "raft-meta").resolveSibling("raft-meta.tmp/obstacle")));
    }
    Term term = voters.getFirst().term();
    assertUnavailable(() -> term.handOver(voters.getLast().id()));
    eventually().until(term::isOver);
    for (Path obstacle : obstacles) {
      Files.delete(obstacle);
      Files.deleteIfExists(obstacle.getParent());
    }
    group.awaitLeader().term().write("a", bytes("1"));
    Parallel.forEach(voters, Member::stop);
    voters.forEach(Member::start);
    assertThat(group.awaitLeader().term().read("a")).contains(bytes("1"));
  }

  @Test
  void everyMissingOrDamagedFileIsNamedAndLeftAsItIs() throws IOException {
    Member node = group.startShrunk();
    writeUntilPurged(node);
    node.term().write("a", bytes("last"));
    node.stop();
    for (String name : List.of("seat", "raft-meta", "snapshot-", "log_inprogress")) {
      Path file = file(node, name);
      byte[] whole = Files.readAllBytes(file);
      byte[] flipped = whole.clone();
      flipped[
              name.equals("raft-meta")
                  ? new String(whole, UTF_8).indexOf("term=")
                  : whole.length - 2] ^=
          1;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, 9))) {
        Files.write(file, damaged);
        assertRefused(node, file);
        assertThat(file).hasBinaryContent(damaged);
      }
      Files.delete(file);
      assertRefused(node, node.path.resolve("consensus"));
      Files.write(file, whole);
    }
    Path away = Files.move(node.path.resolve("consensus"), node.path.resolve("away"));
    assertRefused(node, node.path.resolve("consensus/seat"));
    Files.move(away, node.path.resolve("consensus"));
    assertThat(node.start().term().read("a")).contains(bytes("last"));
  }

  @Test
  void aLoneSeatNamesItsLostSnapshotAndSurvivesAFailedWrite() throws IOException {
    Member node = group.add().start();
    Term term = node.term();
    term.write("a", bytes("kept"));
    Path snapshots = file(node, "snapshot-").getParent();
    Path away = Files.move(snapshots, node.path.resolve("away"));
    assertThatThrownBy(() -> term.write("a", bytes("refused")))
        .hasMessageContaining(snapshots.toString());
    assertThat(term.isOver()).isFalse();
    assertThat(term.read("a")).contains(bytes("kept"));
    node.stop();
    assertRefused(node, snapshots);
    Files.move(away, snapshots);
    assertThat(node.start().term().read("a")).contains(bytes("kept"));
  }

  private static void assertRefused(Member node, Path named) {
    assertThatThrownBy(node::start)
        .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_FILE)
        .hasMessageContainingAll(named.toString(), "empty folder and --join");
  }

  @Test
  void aTornLastWriteIsDropped() throws IOException {
    Member node = group.startShrunk();
    node.term().write("a", bytes("1"));
    node.stop();
    byte[] torn = new byte[100];
    torn[0] = 2;
    torn[1] = 8;
    torn[2] = 1;
    Files.write(file(node, "log_inprogress"), torn, StandardOpenOption.APPEND);
    node.start().term().write("b", bytes("2"));
    node.stop();
    assertThat(node.start().term().read("a")).contains(bytes("1"));
    assertThat(node.term().read("b")).contains(bytes("2"));
  }

  @Test
  void aFoundingThatWasCutShortStartsOverOrJoins() throws IOException {
    Member node = group.add();
    node.open();
    node.stop();
    Files.delete(file(node, "seat"));
    Files.write(file(node, "snapshot-"), new byte[3]);
    node.open();
    node.term().write("a", bytes("never seen"));
    node.stop();

    node.founder = false;
    assertThat(node.start().leads()).isFalse();
    Member other = group.add();
    other.founder = true;
    group.setVoters(List.of(other.start(), node));
    handOver(node);
    assertThat(node.term().read("a")).isEmpty();
  }

  /** Gives the last value, which takes several entries. */
  private static byte[] writeUntilPurged(Member node) throws IOException {
    byte[] value = new byte[2 * RatisSettings.PART_BYTES + 17];
    Random random = new Random(1);
    Path firstLog = file(node, "log_");
    String firstIndex = firstLog.getFileName().toString().replaceAll("\\D+(\\d+).*", "$1");
    for (int write = 0; write < 10; write++) {
      random.nextBytes(value);
      node.term().write("large", value);
    }
    eventually().ignoreExceptions().until(() -> files(node, "log_" + firstIndex + "-").isEmpty());
    return value;
  }

  private static Path file(Member node, String prefix) throws IOException {
    return files(node, prefix).getFirst();
  }

  private static List<Path> files(Member node, String prefix) throws IOException {
    try (Stream<Path> all = Files.walk(node.path)) {
      return all.filter(file -> file.getFileName().toString().startsWith(prefix)).sorted().toList();
    }
  }
}
