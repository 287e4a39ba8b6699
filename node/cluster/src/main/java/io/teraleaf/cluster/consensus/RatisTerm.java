package io.teraleaf.cluster.consensus;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** A term in which this node's Ratis leads. */
final class RatisTerm implements Consensus.Term {
  private static final Duration CONFIRM_TIMEOUT = RatisSettings.MAX_ELECTION_TIMEOUT;

  private final Seat seat;
  private final RatisServer server;
  private final long number;
  private final Runnable afterWrite;
  private final ReentrantLock writing = new ReentrantLock();
  private volatile boolean abandoned;

  RatisTerm(Seat seat, RatisServer server, long number, Runnable afterWrite) {
    this.afterWrite = afterWrite;
    this.seat = seat;
    this.server = server;
    this.number = number;
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public Optional<byte[]> read(String name) {
    return server.values().read(name);
  }

  @Override
  public void write(String name, byte[] value) {
    Consensus.requireFits(name, value);
    writing.lock();
    try {
      requireCurrent();
      // In a larger group it is better to fail, so that a node with room takes over.
      if (server.isSoleVoter()) {
        seat.reserve().makeRoom(value.length);
      }
      append(name, value);
    } finally {
      writing.unlock();
    }
  }

  private void append(String name, byte[] value) {
    try {
      Part part;
      int offset = 0;
      do {
        part = Part.of(number, name, value, offset);
        server.append(part);
        offset += part.bytes().length;
      } while (!part.isLast());
      seat.folder().sync();
    } catch (IOException | SqlException e) {
      abandoned = true;
      throw unavailable("the " + name + " could not be written", e);
    } finally {
      afterWrite.run();
    }
  }

  /**
   * Asks the voters for their terms. Ratis's own linearizable read would not do: it asks nobody if
   * nothing has been written since the last one.
   */
  @Override
  public void confirm() {
    requireCurrent();
    List<List<UUID>> groups = server.votingGroups();
    List<UUID> others =
        groups.stream()
            .flatMap(List::stream)
            .distinct()
            .filter(node -> !node.equals(seat.id()))
            .toList();
    Set<UUID> backers = ConcurrentHashMap.newKeySet();
    backers.add(seat.id());
    Semaphore answers = new Semaphore(0);
    for (UUID node : others) {
      var _ =
          server
              .rpc()
              .termOf(node)
              .whenComplete((term, failure) -> {
                if (failure == null && term <= number) {
                  backers.add(node);
                }
                answers.release();
              });
    }
    long deadline = System.nanoTime() + CONFIRM_TIMEOUT.toNanos();
    for (int left = others.size();
        !groups.stream().allMatch(group -> hasMajority(group, backers));
        left--) {
      if (left == 0 || !awaitAnswer(answers, deadline)) {
        throw unavailable("it cannot reach a majority of the voters");
      }
    }
    requireCurrent();
  }

  private static boolean hasMajority(List<UUID> group, Set<UUID> backers) {
    return 2 * group.stream().filter(backers::contains).count() > group.size();
  }

  private static boolean awaitAnswer(Semaphore answers, long deadline) {
    try {
      return answers.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  @Override
  public List<UUID> voters() {
    return server.voters();
  }

  @Override
  public void setVoters(List<UUID> voters) {
    requireCurrent();
    try {
      server.setVoters(voters);
    } catch (IOException e) {
      throw unavailable("the voters could not be changed", e);
    }
  }

  @Override
  public void handOver(UUID voter) {
    // Ratis refuses writes meanwhile, which would end the term even if the handover failed.
    writing.lock();
    try {
      requireCurrent();
      server.handOver(voter);
    } catch (IOException e) {
      throw unavailable("voter " + voter + " did not take over", e);
    } finally {
      writing.unlock();
    }
  }

  @Override
  public boolean isOver() {
    return abandoned || !server.leadsIn(number);
  }

  /** Whether Ratis goes on with it although a write has failed. */
  boolean isStuck() {
    return abandoned && server.leadsIn(number);
  }

  private void requireCurrent() {
    if (isOver()) {
      throw unavailable("its term is over");
    }
  }

  private static SqlException unavailable(String reason, Exception cause) {
    return unavailable(reason + " (" + RatisConsensus.rootCauseOf(cause) + ")");
  }

  static SqlException unavailable(String reason) {
    return new SqlException(ErrorCode.NODE_UNAVAILABLE, "The leader is unavailable: " + reason);
  }
}
