package io.teraleaf.cluster.consensus;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A seat in an Apache Ratis group, in a folder on the local disk. Whenever Ratis has closed itself,
 * failed to write a file or outlived a term, it is started again from its files. A group that has
 * never had a second voter is a {@link LoneSeat}.
 */
public final class RatisConsensus implements Consensus {
  public static final Factory FACTORY = RatisConsensus::open;

  private static final System.Logger LOG = System.getLogger(RatisConsensus.class.getName());
  private static final Duration RESTART_PAUSE = Duration.ofSeconds(1);
  private static final Duration FIRST_TERM_TIMEOUT = Duration.ofSeconds(30);

  private final Worker keeper = new Worker("consensus-keeper", RESTART_PAUSE);
  private final Semaphore changes = new Semaphore(0);
  private final Seat seat;
  private volatile @Nullable RatisServer server;
  private volatile @Nullable RatisTerm latest;
  private long restartedAt = System.nanoTime() - RESTART_PAUSE.toNanos();
  private String lastComplaint = "";

  private RatisConsensus(Seat seat) {
    this.seat = seat;
  }

  private static Consensus open(NodeFolder node, Peers peers, boolean founding, Runnable onChange) {
    try {
      SeatFolder folder = new SeatFolder(node, founding);
      Seat seat =
          new Seat(node.nodeId(), folder, new Reserve(node.disk(), folder.path()), peers, onChange);
      if (folder.isAlone()) {
        return new LoneSeat(seat);
      }
      if (folder.isNew()) {
        folder.prepareForRatis(0);
      }
      return start(seat);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.CORRUPT_FILE) {
        throw e;
      }
      throw new SqlException(
          e.code(),
          e.getMessage()
              + ". Restore the folder or, if other aggregators are running, start this one with an"
              + " empty folder and --join");
    }
  }

  static RatisConsensus start(Seat seat) {
    RatisConsensus consensus = new RatisConsensus(seat);
    RatisServer first = consensus.startServer();
    try {
      if (first.isSoleVoter()) {
        consensus.awaitFirstTerm(first);
      }
      seat.folder().markReached(first.values().lastApplied());
    } catch (RuntimeException e) {
      first.close();
      throw e;
    }
    seat.peers().serve(Request.CONSENSUS, new SeatService(() -> consensus.server, seat.folder()));
    consensus.keeper.start(consensus::keep);
    return consensus;
  }

  /**
   * That which a sole voter had at the start, even if it is over. Must be asked before any other.
   */
  Term firstTerm() {
    return requireNonNull(latest);
  }

  private RatisServer startServer() {
    seat.reserve().makeRoom(0);
    try {
      RatisServer started = new RatisServer(seat, this::changed);
      server = started;
      return started;
    } catch (IOException e) {
      throw cannotStart(rootCauseOf(e));
    }
  }

  private void awaitFirstTerm(RatisServer first) {
    long deadline = System.nanoTime() + FIRST_TERM_TIMEOUT.toNanos();
    try {
      while (term().isEmpty()) {
        if (!first.isWorking() || System.nanoTime() - deadline > 0) {
          throw cannotStart(
              first
                  .values()
                  .logFailure()
                  .map(RatisConsensus::rootCauseOf)
                  .orElse("it could not record its election"));
        }
        var _ = changes.tryAcquire(RatisSettings.HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  private SqlException cannotStart(String reason) {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE,
        "The voter in '%s' cannot start: %s".formatted(seat.folder().path(), reason));
  }

  static String rootCauseOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null
        ? rootCauseOf(cause)
        : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }

  private void changed() {
    changes.release();
    keeper.wake();
    seat.onChange().run();
  }

  @Override
  public Optional<Term> term() {
    RatisTerm known = latest;
    return known != null && !known.isOver() ? Optional.of(known) : newTerm();
  }

  private synchronized Optional<Term> newTerm() {
    RatisServer running = server;
    if (running == null) {
      return Optional.empty();
    }
    long number = running.division().getInfo().getCurrentTerm();
    if (running.leadsIn(number) && (latest == null || latest.number() < number)) {
      latest = new RatisTerm(seat, running, number, keeper::wake);
    }
    return Optional.<Term>ofNullable(latest).filter(term -> !term.isOver());
  }

  @Override
  public Optional<UUID> leader() {
    return Optional.ofNullable(server)
        .map(running -> running.division().getInfo().getLeaderId())
        .map(RatisSettings::nodeId);
  }

  private boolean keep() {
    try {
      RatisServer running = server;
      RatisTerm term = latest;
      if (running != null
          && running.isWorking()
          && running.hasStoredTerm()
          && (term == null || !term.isStuck())) {
        tidy(running);
      } else if (System.nanoTime() - restartedAt >= RESTART_PAUSE.toNanos()) {
        restart(running);
      }
    } catch (IOException | SqlException e) {
      complain(rootCauseOf(e));
    }
    return true;
  }

  private void tidy(RatisServer running) throws IOException {
    seat.folder().markReached(running.values().lastApplied());
    if (running.values().isSnapshotDue() && running.hasJoined()) {
      running.takeSnapshot();
    }
    seat.reserve().replenish();
  }

  private void restart(@Nullable RatisServer stopped) {
    restartedAt = System.nanoTime();
    if (stopped != null) {
      stopped.values().logFailure().map(RatisConsensus::rootCauseOf).ifPresent(this::complain);
      server = null;
      stopped.close();
      seat.onChange().run();
    }
    startServer();
    // It may have been elected before term() could see it.
    seat.onChange().run();
  }

  private void complain(String reason) {
    if (!reason.equals(lastComplaint)) {
      lastComplaint = reason;
      LOG.log(
          System.Logger.Level.WARNING, "The catalog cannot be stored here for now: {0}", reason);
    }
  }

  @Override
  public void close() {
    keeper.close();
    RatisServer running = server;
    server = null;
    if (running != null) {
      running.close();
      try {
        seat.folder().markReached(running.values().lastApplied());
      } catch (SqlException e) {
        complain(e.getMessage());
      }
    }
  }
}
