package io.teraleaf.cluster.consensus;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Raft with pre-votes and joint changes of voters, cut down to a log of one {@link Entry}. */
final class SimulatedSeat implements Consensus {
  /**
   * @param eager whether the end of the leader's connection counts as a timeout
   */
  record Timing(Duration electionTimeout, Duration tick, boolean eager) {}

  private enum Message {
    PRE_VOTE,
    VOTE,
    APPEND,
    TAKE_OVER
  }

  private static final FileFormat FORMAT = FileFormat.of("simulated seat", "TLSS", 1);
  private static final UUID NOBODY = new UUID(0, 0);

  private final Disk disk;
  private final Path file;
  private final UUID self;
  private final Peers peers;
  private final Runnable onChange;
  private final Timing timing;
  private final long timeoutNanos;
  private final Worker worker;

  private long currentTerm;
  private UUID votedFor = NOBODY;
  private Entry last;
  private Peers.@Nullable Peer followed;
  private long heardAt = System.nanoTime();
  private long patienceNanos;
  private boolean askedToLead;
  private volatile @Nullable Reign reign;
  private volatile boolean closed;

  SimulatedSeat(
      NodeFolder folder, Peers peers, boolean founding, Runnable onChange, Timing timing) {
    this.peers = peers;
    this.onChange = onChange;
    this.timing = timing;
    disk = folder.disk();
    file = folder.consensus().resolve("seat");
    self = folder.nodeId();
    timeoutNanos = timing.electionTimeout().toNanos();
    worker = new Worker("simulated-seat", timing.tick());
    if (disk.exists(file)) {
      disk.syncDirectory(folder.consensus());
      ByteReader in = FORMAT.readWhole(disk, file);
      currentTerm = in.readLong();
      votedFor = Ids.read(in);
      last = Entry.read(in);
    } else if (folder.clusterId().isPresent()) {
      throw SqlException.corruptFile(file, "it is missing");
    } else {
      disk.createDirectories(folder.consensus());
      store(0, NOBODY, Entry.first(founding ? List.of(self) : List.of()));
    }
  }

  void start() {
    restartTimer();
    peers.serve(Request.CONSENSUS, (caller, in, channel) -> channel.send(answer(caller, in)));
    if (last.members().equals(List.of(self))) {
      campaign(false);
    }
    worker.start(this::tick);
  }

  @Override
  public Optional<Term> term() {
    Reign current = reign;
    return current != null && current.committed != null ? Optional.of(current) : Optional.empty();
  }

  @Override
  public synchronized Optional<UUID> leader() {
    return reign != null ? Optional.of(self) : Optional.ofNullable(followed).map(Peers.Peer::id);
  }

  @Override
  public void close() {
    closed = true;
    stepDown();
    worker.close();
  }

  private synchronized void store(long term, UUID vote, Entry entry) {
    if (closed) {
      throw unavailable("the seat is closed");
    }
    FORMAT.writeWhole(
        disk,
        file,
        out -> {
          out.writeLong(term);
          Ids.write(out, vote);
          entry.write(out);
        });
    currentTerm = term;
    votedFor = vote;
    last = entry;
  }

  private synchronized void restartTimer() {
    heardAt = System.nanoTime();
    patienceNanos = timeoutNanos + ThreadLocalRandom.current().nextLong(timeoutNanos);
  }

  private synchronized void stepDown() {
    if (reign != null) {
      reign = null;
      restartTimer();
      onChange.run();
    }
  }

  private synchronized void observe(long term) {
    if (term > currentTerm) {
      stepDown();
      followed = null;
      store(term, NOBODY, last);
    }
  }

  private boolean tick() {
    Reign current = reign;
    if (current != null) {
      current.beat();
      return true;
    }
    boolean asked;
    synchronized (this) {
      asked = askedToLead;
      askedToLead = false;
      long silence = System.nanoTime() - heardAt;
      boolean early =
          hasLostContact()
              && silence * 20 > patienceNanos
              && ThreadLocalRandom.current().nextBoolean();
      if (!last.members().contains(self) || !(asked || early || silence > patienceNanos)) {
        return true;
      }
      followed = null;
      restartTimer();
    }
    campaign(!asked);
    return true;
  }

  private boolean hasLostContact() {
    return timing.eager() && (followed == null || !followed.connection().isOpen());
  }

  private void campaign(boolean askFirst) {
    if (askFirst && !canvass(Message.PRE_VOTE)) {
      return;
    }
    long term;
    synchronized (this) {
      if (askFirst && followed != null) {
        return;
      }
      term = currentTerm + 1;
      store(term, self, last);
    }
    if (canvass(Message.VOTE)) {
      Reign won = new Reign(term);
      synchronized (this) {
        if (currentTerm != term || closed) {
          return;
        }
        reign = won;
      }
      won.begin();
    }
  }

  private boolean canvass(Message kind) {
    Entry entry;
    ByteWriter request;
    synchronized (this) {
      entry = last;
      request = request(kind, currentTerm, entry);
    }
    return poll(entry.members(), entry::isMajority, node -> ask(node, request));
  }

  private static ByteWriter request(Message kind, long term, Entry entry) {
    return Request.CONSENSUS.with(out -> {
      out.writeEnum(kind);
      out.writeLong(term);
      out.writeLong(entry.term());
      out.writeLong(entry.index());
    });
  }

  /** Asks the others at once, and tells whether enough agreed in time. This seat agrees. */
  private boolean poll(List<UUID> nodes, Predicate<Set<UUID>> isEnough, Predicate<UUID> agrees) {
    Set<UUID> agreed = ConcurrentHashMap.newKeySet();
    agreed.add(self);
    Semaphore answers = new Semaphore(0);
    List<UUID> others = nodes.stream().filter(node -> !node.equals(self)).toList();
    for (UUID node : others) {
      Thread.startVirtualThread(() -> {
        if (agrees.test(node)) {
          agreed.add(node);
        }
        answers.release();
      });
    }
    int left = others.size();
    while (!isEnough.test(agreed) && left > 0 && await(answers, timeoutNanos)) {
      left--;
    }
    return isEnough.test(agreed);
  }

  private boolean ask(UUID node, ByteWriter request) {
    try (Channel channel = peers.dial(node).connection().open(request)) {
      if (!channel.awaitReadable(timing.electionTimeout().toMillis())) {
        return false;
      }
      ByteReader answer = channel.receive();
      boolean agreed = answer.readBoolean();
      observe(answer.readLong());
      return agreed;
    } catch (SqlException _) {
      return false;
    }
  }

  private synchronized ByteWriter answer(Peers.Peer caller, ByteReader in) {
    if (closed) {
      throw unavailable("the seat is closed");
    }
    ByteWriter out = new ByteWriter();
    out.writeBoolean(agreesTo(caller, in));
    out.writeLong(currentTerm);
    return out;
  }

  private boolean agreesTo(Peers.Peer caller, ByteReader in) {
    Message kind = in.readEnum(Message.class);
    long term = in.readLong();
    long entryTerm = in.readLong();
    long entryIndex = in.readLong();
    boolean isAhead = last.isAfter(entryTerm, entryIndex);
    if (kind == Message.PRE_VOTE) {
      boolean isLed =
          followed != null && !hasLostContact() && System.nanoTime() - heardAt < timeoutNanos;
      return reign == null && !isLed && !isAhead;
    }
    observe(term);
    if (term < currentTerm) {
      return false;
    }
    if (kind == Message.VOTE) {
      if (isAhead || !(votedFor.equals(NOBODY) || votedFor.equals(caller.id()))) {
        return false;
      }
      store(term, caller.id(), last);
      restartTimer();
      return true;
    }
    if (kind == Message.TAKE_OVER) {
      askedToLead = true;
      worker.wake();
      return true;
    }
    follow(caller);
    if (in.remaining() > 0) {
      Entry entry = Entry.read(in);
      if (entry.isAfter(last.term(), last.index())) {
        store(term, votedFor, entry);
      }
    }
    return last.term() == entryTerm && last.index() >= entryIndex;
  }

  private void follow(Peers.Peer leader) {
    boolean isNew = followed == null;
    followed = leader;
    restartTimer();
    if (isNew) {
      onChange.run();
    }
  }

  private static boolean await(Semaphore permits, long nanos) {
    try {
      return permits.tryAcquire(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  private static SqlException unavailable(String reason) {
    return new SqlException(ErrorCode.NODE_UNAVAILABLE, "The leader is unavailable: " + reason);
  }

  private final class Reign implements Term {
    private final long number;
    private final ReentrantLock writing = new ReentrantLock();

    /** The index that each follower is known to have. */
    private final Map<UUID, Long> reached = new ConcurrentHashMap<>();

    private volatile long backedAt = System.nanoTime();
    private volatile @Nullable Entry committed;

    Reign(long number) {
      this.number = number;
    }

    void begin() {
      commit(entry -> entry.inTerm(number));
      if (!committed().formerVoters().isEmpty()) {
        finishChange();
      }
      onChange.run();
    }

    private Entry committed() {
      return requireNonNull(committed);
    }

    private Entry latest() {
      synchronized (SimulatedSeat.this) {
        return last;
      }
    }

    /** One round of heartbeats. A leader that has long had no majority steps down. */
    boolean beat() {
      Entry entry = latest();
      long start = System.nanoTime();
      if (!isOver() && poll(entry.members(), entry::isMajority, node -> append(node, entry))) {
        backedAt = start;
        return !isOver();
      }
      if (System.nanoTime() - backedAt > 2 * timeoutNanos) {
        end();
      }
      return false;
    }

    private boolean append(UUID node, Entry entry) {
      ByteWriter request = request(Message.APPEND, number, entry);
      if (reached.getOrDefault(node, -1L) < entry.index()) {
        entry.write(request);
      }
      boolean hasIt = ask(node, request);
      reached.put(node, hasIt ? entry.index() : -1);
      return hasIt;
    }

    private void end() {
      synchronized (SimulatedSeat.this) {
        if (!isOver()) {
          stepDown();
        }
      }
    }

    private void requireCurrent() {
      if (isOver()) {
        throw unavailable("its term is over");
      }
    }

    private void commit(UnaryOperator<Entry> change) {
      writing.lock();
      try {
        Entry entry;
        synchronized (SimulatedSeat.this) {
          requireCurrent();
          entry = change.apply(last);
          store(number, self, entry);
        }
        confirm();
        committed = entry;
      } catch (SqlException e) {
        // As with a founder that has not started Ratis, a disk's refusal leaves the term be.
        if (committed != null && latest().members().equals(List.of(self)) && !isOver()) {
          throw e;
        }
        end();
        throw unavailable(e.getMessage());
      } finally {
        writing.unlock();
      }
    }

    @Override
    public long number() {
      return number;
    }

    @Override
    public Optional<byte[]> read(String name) {
      return Optional.ofNullable(committed().values().get(name)).map(byte[]::clone);
    }

    @Override
    public void write(String name, byte[] value) {
      Consensus.requireFits(name, value);
      commit(entry -> entry.with(name, value));
    }

    @Override
    public void confirm() {
      while (!beat()) {
        requireCurrent();
        await(new Semaphore(0), timing.tick().toNanos());
      }
    }

    @Override
    public List<UUID> voters() {
      return committed().voters();
    }

    @Override
    public void setVoters(List<UUID> voters) {
      requireCurrent();
      Entry entry = latest();
      List<UUID> added = voters.stream().filter(node -> !entry.voters().contains(node)).toList();
      if (!poll(added, agreed -> agreed.containsAll(added), node -> append(node, entry))) {
        throw unavailable("a new voter does not answer");
      }
      commit(previous -> previous.withVoters(voters, previous.voters()));
      finishChange();
    }

    private void finishChange() {
      commit(entry -> entry.withVoters(entry.voters(), List.of()));
      if (!voters().contains(self)) {
        end();
      }
    }

    @Override
    public void handOver(UUID voter) {
      requireCurrent();
      Entry entry = latest();
      if (!voters().contains(voter) || !append(voter, entry)) {
        throw unavailable(voter + " cannot take over");
      }
      end();
      ask(voter, request(Message.TAKE_OVER, number, entry));
    }

    @Override
    public boolean isOver() {
      return reign != this;
    }
  }
}
