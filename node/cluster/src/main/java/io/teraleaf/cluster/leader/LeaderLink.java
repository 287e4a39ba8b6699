package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.threads.Changes;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's way to the leader, which is called in-process if it is this node. Heartbeats find it,
 * and all other calls go where the last one was answered.
 */
public final class LeaderLink implements AutoCloseable {
  private static final Duration RETRY_PAUSE = Duration.ofMillis(20);
  private static final long POLL_MILLIS = 50;

  private final UUID self;
  private final Peers peers;
  private final Timing timing;

  private final Line.InProcess ownLine;
  private final Map<Request, Function<Leader, LeaderService>> factories = new ConcurrentHashMap<>();
  private final Changes findings = new Changes();

  /** A leader that has called this node since the last heartbeat. */
  private final AtomicReference<@Nullable UUID> caller = new AtomicReference<>();

  private volatile @Nullable Candidate candidate;

  /** The last leader to answer a heartbeat. */
  private volatile @Nullable UUID found;

  private volatile boolean closed;

  /** {@code beatSoon} has a heartbeat sent, and must not block. */
  public LeaderLink(UUID self, Peers peers, Timing timing, Runnable beatSoon) {
    this.self = self;
    this.peers = peers;
    this.timing = timing;

    ownLine = new Line.InProcess(beatSoon);
  }

  /** The candidate is null on a node that is only a leaf. */
  public void start(@Nullable Candidate own) {
    candidate = own;
    peers.serve(
        Request.WAKE,
        (leader, _, _) -> {
          caller.set(leader.id());
          ownLine.wake();
        });
    if (own != null) {
      peers.serve(Request.HEARTBEAT, this::answerHeartbeat);
      LeaderCalls.serve(this);
      own.start(ownLine::wake);
    }
  }

  /** Present while this node leads, and another object each time that it does. */
  public Optional<Leadership> local() {
    return Optional.ofNullable(ownLeader());
  }

  @Nullable Leader ownLeader() {
    Candidate own = candidate;
    return own == null ? null : own.leader();
  }

  /** Fails if no leader answers, or with its refusal. One thread calls this. */
  public Grant heartbeat(Heartbeat beat) {
    Leader own = ownLeader();
    LeaderSearch.Found answer =
        own != null
            ? new LeaderSearch.Found(self, own.heartbeat(beat, ownLine))
            : new LeaderSearch(peers, timing, beat).run(likelyLeaders());
    found = answer.leader();
    findings.announce();
    return answer.grant();
  }

  private List<UUID> likelyLeaders() {
    return Stream.of(
            Optional.ofNullable(caller.getAndSet(null)), Optional.ofNullable(found), hint())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<UUID> hint() {
    return Optional.ofNullable(candidate).flatMap(Candidate::hint);
  }

  private void answerHeartbeat(Peers.Peer node, ByteReader in, Channel channel) {
    Leader own = ownLeader();
    ByteWriter out = new ByteWriter();
    if (own == null) {
      new LeaderSearch.Reply(null, hint().or(() -> Optional.ofNullable(found))).write(out);
    } else {
      Grant grant = own.heartbeat(Heartbeat.read(in), new Line.Remote(node.connection()));
      new LeaderSearch.Reply(grant, Optional.empty()).write(out);
    }
    channel.answer(out);
  }

  /** Has this aggregator answer a request whenever it leads. The service is made at first use. */
  public void serve(Request request, Function<Leadership, LeaderService> factory) {
    serveOwn(request, factory::apply);
  }

  void serveOwn(Request request, Function<Leader, LeaderService> factory) {
    factories.put(request, factory);
    peers.serve(request, (node, in, channel) -> channel.answer(answer(request, node.id(), in)));
  }

  private ByteWriter answer(Request request, UUID node, ByteReader in) {
    Leader own = ownLeader();
    Function<Leader, LeaderService> factory = factories.get(request);
    if (own == null || factory == null) {
      throw Leader.notLeading();
    }
    ByteWriter out = new ByteWriter();
    own.service(request, factory).answer(node, in, out);
    return out;
  }

  /** Asks again after error 1429, for up to {@link Timing#PATIENCE}. */
  public ByteReader call(Request request, Consumer<ByteWriter> arguments) {
    long deadline = System.nanoTime() + Timing.PATIENCE.toNanos();
    while (true) {
      UUID leader = found;
      try {
        return callOnce(leader, request, arguments, deadline);
      } catch (SqlException e) {
        if (e.code() != ErrorCode.NODE_UNAVAILABLE) {
          throw e;
        }
        if (closed || System.nanoTime() - deadline >= 0) {
          throw new SqlException(
              e.code(),
              "The cluster has no leader in reach, which needs a majority of the voting aggregators ("
                  + e.getMessage()
                  + ")",
              e);
        }
        findings.await(RETRY_PAUSE, () -> hasMovedFrom(leader));
      }
    }
  }

  private ByteReader callOnce(
      @Nullable UUID leader, Request request, Consumer<ByteWriter> arguments, long deadline) {
    if (ownLeader() != null) {
      ByteWriter in = new ByteWriter();
      arguments.accept(in);
      ByteWriter out = answer(request, self, new ByteReader(in.array(), 0, in.size()));
      return new ByteReader(out.array(), 0, out.size());
    }
    if (leader == null || leader.equals(self)) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "none is known");
    }
    try (Channel channel = peers.dial(leader).connection().open(request.with(arguments))) {
      while (!channel.awaitReadable(POLL_MILLIS)) {
        if (closed || hasMovedFrom(leader) || System.nanoTime() - deadline >= 0) {
          throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "the last did not answer");
        }
      }
      return channel.receive();
    }
  }

  private boolean hasMovedFrom(@Nullable UUID leader) {
    UUID now = found;
    return now != null && !now.equals(leader);
  }

  /** Calls are no longer repeated. */
  @Override
  public void close() {
    closed = true;
  }
}
