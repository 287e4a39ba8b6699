package io.teraleaf.cluster.consensus;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The founder's seat until the group first grows. Having nobody to agree with, it writes a snapshot
 * for each change, and spares a single process the start and the threads of Ratis. Ratis then takes
 * over from that snapshot, and the term goes on, as no other node can have had one in between.
 */
final class LoneSeat implements Consensus {
  private final Seat seat;
  private final SnapshotFolder snapshots;
  private final ReentrantLock writing = new ReentrantLock();
  private final Term first;
  private volatile Image image;
  private volatile @Nullable Grown grown;
  private volatile boolean closed;

  private record Grown(Consensus ratis, Term term) {}

  LoneSeat(Seat seat) {
    this.seat = seat;
    snapshots = seat.folder().snapshots();
    image =
        seat.folder().isNew()
            ? new Image(new Position(0, 0), List.of(seat.id()), Map.of(), new byte[0])
            : snapshots.require();
    first = new FirstTerm(image.last().term() + 1);
    store(image.values());
    seat.folder().markAlone();
  }

  private void store(Map<String, byte[]> values) {
    Position last = new Position(first.number(), image.last().index() + 1);
    Image next = new Image(last, image.voters(), values, image.draft());
    seat.reserve().makeRoom(values.values().stream().mapToInt(value -> value.length).sum());
    snapshots.store(next);
    image = next;
    seat.reserve().replenish();
  }

  @Override
  public Optional<Term> term() {
    Grown group = grown;
    if (!first.isOver()) {
      return Optional.of(first);
    }
    return group == null ? Optional.empty() : group.ratis().term();
  }

  @Override
  public Optional<UUID> leader() {
    Grown group = grown;
    return group == null ? Optional.of(seat.id()) : group.ratis().leader();
  }

  @Override
  public void close() {
    writing.lock();
    try {
      closed = true;
    } finally {
      writing.unlock();
    }
    Optional.ofNullable(grown).ifPresent(group -> group.ratis().close());
  }

  private final class FirstTerm implements Term {
    private final long number;

    FirstTerm(long number) {
      this.number = number;
    }

    private Optional<Term> inRatis() {
      return Optional.ofNullable(grown).map(Grown::term);
    }

    @Override
    public long number() {
      return number;
    }

    @Override
    public Optional<byte[]> read(String name) {
      return inRatis()
          .map(term -> term.read(name))
          .orElseGet(() -> Optional.ofNullable(image.values().get(name)));
    }

    @Override
    public void write(String name, byte[] value) {
      Consensus.requireFits(name, value);
      writing.lock();
      try {
        if (grown == null) {
          requireOpen();
          Map<String, byte[]> values = new HashMap<>(image.values());
          values.put(name, value.clone());
          store(values);
          return;
        }
      } finally {
        writing.unlock();
      }
      inRatis().orElseThrow().write(name, value);
    }

    @Override
    public void confirm() {
      inRatis().ifPresentOrElse(Term::confirm, this::requireOpen);
    }

    @Override
    public List<UUID> voters() {
      return inRatis().map(Term::voters).orElse(image.voters());
    }

    @Override
    public void setVoters(List<UUID> voters) {
      if (grown != null || !voters.equals(image.voters())) {
        grow().setVoters(voters);
      }
    }

    private Term grow() {
      writing.lock();
      try {
        Grown group = grown;
        if (group == null) {
          requireOpen();
          seat.folder().prepareForRatis(number);
          RatisConsensus ratis = RatisConsensus.start(seat);
          group = new Grown(ratis, ratis.firstTerm());
          grown = group;
        }
        return group.term();
      } finally {
        writing.unlock();
      }
    }

    @Override
    public void handOver(UUID voter) {
      inRatis().orElseThrow(() -> RatisTerm.unavailable("it is the only voter")).handOver(voter);
    }

    @Override
    public boolean isOver() {
      Grown group = grown;
      return closed || (group != null && group.term().isOver());
    }

    private void requireOpen() {
      if (closed) {
        throw RatisTerm.unavailable("its term is over");
      }
    }
  }
}
