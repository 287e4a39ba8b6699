package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Takes a node's heartbeats to the leader, wherever that is now. One thread uses it. */
final class LeaderSearch {
  /** An aggregator's answer: a grant, or else perhaps the one that it believes to lead. */
  record Reply(@Nullable Grant grant, Optional<UUID> leader) {
    void write(ByteWriter out) {
      out.writeBoolean(grant != null);
      if (grant != null) {
        grant.write(out);
      }
      out.writeList(leader.stream().toList(), Ids::write);
    }

    static Reply read(ByteReader in) {
      return new Reply(
          in.readBoolean() ? Grant.read(in) : null, in.readList(Ids::read).stream().findAny());
    }
  }

  record Found(UUID leader, Grant grant) {}

  private final Peers peers;
  private final Timing timing;
  private final Heartbeat beat;
  private final Set<UUID> asked = new HashSet<>();
  private @Nullable SqlException failure;
  private boolean answered;

  LeaderSearch(Peers peers, Timing timing, Heartbeat beat) {
    this.peers = peers;
    this.timing = timing;
    this.beat = beat;
    asked.add(beat.entry().id());
  }

  /** Asks the likely leaders, then every known aggregator, then those that others know. */
  Found run(List<UUID> likely) {
    Found found = askEach(likely);
    if (found == null) {
      found = askEach(peers.aggregators());
    }
    if (found == null && !answered) {
      found = askEach(peers.discover());
    }
    if (found != null) {
      return found;
    }
    throw failure != null
        ? failure
        : new SqlException(ErrorCode.NODE_UNAVAILABLE, "No aggregator that leads can be reached");
  }

  private @Nullable Found askEach(List<UUID> aggregators) {
    Deque<UUID> waiting = new ArrayDeque<>(aggregators);
    while (!waiting.isEmpty()) {
      UUID aggregator = waiting.removeFirst();
      if (!asked.add(aggregator)) {
        continue;
      }
      try {
        Reply reply = ask(aggregator);
        if (reply.grant() != null) {
          return new Found(aggregator, reply.grant());
        }
        reply.leader().ifPresent(waiting::addFirst);
      } catch (SqlException e) {
        answered |= e.code() != ErrorCode.NODE_UNAVAILABLE;
        if (failure == null || failure.code() == ErrorCode.NODE_UNAVAILABLE) {
          failure = e;
        }
      }
    }
    return null;
  }

  private Reply ask(UUID aggregator) {
    try (Channel channel =
        peers.dial(aggregator).connection().open(Request.HEARTBEAT.with(beat::write))) {
      if (!channel.awaitReadable(timing.answer().toMillis())) {
        throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "An aggregator did not answer in time");
      }
      return Reply.read(channel.receive());
    }
  }
}
