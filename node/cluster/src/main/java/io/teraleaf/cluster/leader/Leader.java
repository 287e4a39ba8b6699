package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Revision;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.placement.Planner;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** The cluster's leader, from its election until the term ends or it retires. */
final class Leader implements Leadership {
  private static final System.Logger LOG = System.getLogger(Leader.class.getName());

  private final Post post;
  private final Consensus.Term term;
  private final Confirmation confirmation;
  private final CatalogLog log;
  private final Roster roster;
  private final TermClock clock;
  private final InSyncChanges inSyncChanges;
  private final Planner planner;
  private final Map<Request, LeaderService> services = new EnumMap<>(Request.class);

  // Each may block for a while, and must not hold up the others.
  private final Worker watching;
  private final Worker planning;
  private final Worker voting;
  private final Worker calling;

  private volatile boolean ended;

  Leader(Post post, Consensus.Term term) {
    this.post = post;
    this.term = term;
    Timing timing = post.timing();
    watching = new Worker("leader-leases", timing.interval());
    planning = new Worker("leader-planner", timing.interval());
    voting = new Worker("leader-voters", timing.interval());
    calling = new Worker("leader-calls", timing.answer());
    confirmation = new Confirmation(term, timing);
    log = new CatalogLog(term, this::committed);
    roster = new Roster(log.catalog(), timing);
    clock = new TermClock(post.self(), post.clock(), term, confirmation, timing);
    inSyncChanges = new InSyncChanges(log, term);
    planner = new Planner(post.redundancyDelay());
    if (log.catalog().nodes().size() > 1) {
      clock.bound();
      LOG.log(System.Logger.Level.INFO, "This node leads the cluster");
    }
  }

  void start() {
    post.peers().learn(log.catalog());
    watching.start(this::watch);
    planning.start(this::plan);
    voting.start(this::vote);
    calling.start(this::callAbsent);
  }

  static SqlException notLeading() {
    return new SqlException(ErrorCode.NODE_UNAVAILABLE, "That node does not lead the cluster");
  }

  @Override
  public Consensus.Term term() {
    return term;
  }

  @Override
  public Catalog catalog() {
    return log.catalog();
  }

  boolean isOver() {
    return ended || term.isOver();
  }

  private void committed() {
    roster.wakeAll();
    planning.wake();
    voting.wake();
  }

  Grant heartbeat(Heartbeat beat, Line line) {
    // So the lease ends within its length of a moment at which no later term had begun.
    long leaseNanos = post.timing().lease().toNanos() - confirmation.require();
    refuseIfStranger(beat);
    post.clock().observe(beat.clock());
    switch (beat.state()) {
      case WORKING -> admit(beat);
      case STUCK -> {}
      case LEAVING -> {
        roster.leave(beat.entry());
        log.change(this::departures);
      }
    }
    if (roster.hear(beat, line)) {
      planning.wake();
    }
    boolean leased = beat.state() == Heartbeat.State.WORKING && roster.isPresent(beat.entry());
    return grant(beat, leased ? leaseNanos : 0);
  }

  private void refuseIfStranger(Heartbeat beat) {
    Optional<SqlException> refusal = Admission.refusalOf(beat, log.catalog());
    if (refusal.isPresent()) {
      // A leader that has just been deposed may be the one that is behind.
      term.confirm();
      throw refusal.get();
    }
  }

  private void admit(Heartbeat beat) {
    NodeEntry node = beat.entry();
    if (roster.isPresent(node) && admission(beat, log.catalog()).isEmpty()) {
      return;
    }
    if (!node.id().equals(post.self())) {
      clock.bound();
    }
    log.exclusively(_ -> {
      // Its absence is committed first, as that is what ends its claims.
      log.change(this::departures);
      refuseIfStranger(beat);
      Catalog admitted = log.change(catalog -> admission(beat, catalog));
      roster.enter(node);
      return admitted;
    });
  }

  private List<CatalogChange> admission(Heartbeat beat, Catalog catalog) {
    return Admission.admit(
        beat, catalog, () -> roster.mayBeRunning(beat.entry().id(), beat.contested()));
  }

  /** Each part is read after those that it must be no older than. */
  private Grant grant(Heartbeat beat, long leaseNanos) {
    long round = roster.round();
    Catalog catalog = log.catalog();
    long oldestInUse = oldestInUse();
    long now = post.clock().next();
    if (isOver()) {
      throw notLeading();
    }
    Heartbeat.KnownCatalog known = beat.known();
    boolean current = known != null && known.revision().equals(catalog.revision());
    boolean awaited = roster.granted(beat.entry(), now, round);
    return new Grant(now, current ? null : catalog, leaseNanos, oldestInUse, awaited);
  }

  private long oldestInUse() {
    long floor = clock.floor();
    return Math.min(floor, roster.oldestInUse());
  }

  private List<CatalogChange> departures(Catalog catalog) {
    return catalog.nodes().stream()
        .filter(node -> node.online() && !roster.isPresent(node))
        .<CatalogChange>map(node -> new CatalogChange.PutNode(node.withOnline(false)))
        .toList();
  }

  long exchangeClocks(long callersClock) {
    return clock.exchange(callersClock);
  }

  Catalog swap(Revision base, Catalog next) {
    Catalog current = log.swap(base, next);
    if (!current.includes(base)) {
      throw notLeading();
    }
    return current;
  }

  Optional<Placement> changeInSync(PartitionId partition, long revision, List<UUID> inSync) {
    return inSyncChanges.change(partition, revision, inSync);
  }

  void awaitRound(boolean aggregatorsOnly) {
    confirmation.require();
    clock.refresh();
    roster.awaitRound(aggregatorsOnly);
  }

  ClusterView confirmedView() {
    confirmation.require();
    return view();
  }

  private ClusterView view() {
    Catalog catalog = log.catalog();
    return new ClusterView(
        catalog,
        post.self(),
        term.voters(),
        roster.reports(catalog),
        roster.offlineFor(catalog),
        oldestInUse(),
        System.nanoTime());
  }

  private boolean watch() {
    // One that has been removed only hands over, as the last aggregator needs no lease.
    if (log.catalog().node(post.self()).isPresent()) {
      roster.sweep(post.self(), post.life());
    }
    if (!departures(log.catalog()).isEmpty()) {
      log.change(this::departures);
    }
    confirmation.refresh();
    clock.refresh();
    return !isOver();
  }

  private boolean plan() {
    ClusterView view = view();
    List<CatalogChange> changes = planner.plan(view);
    if (!changes.isEmpty()) {
      log.swap(view.catalog().revision(), view.catalog().after(changes));
    }
    return !isOver();
  }

  private boolean vote() {
    ClusterView view = view();
    if (view.catalog().aggregators().size() <= 1 && view.voters().size() == 1) {
      return !isOver();
    }
    Optional<UUID> successor = Voters.successor(view, roster::isResponsive);
    if (successor.isPresent()) {
      handOver(successor.get(), view.voters());
    } else if (roster.isResponsive(post.self())) {
      List<UUID> voters = Voters.choose(view, roster::isResponsive, post.redundancyDelay());
      if (voters.size() != view.voters().size() || !voters.containsAll(view.voters())) {
        setVoters(voters);
      }
    }
    return !isOver();
  }

  private void setVoters(List<UUID> voters) {
    if (confirmation.isSoleVoter()) {
      // This node needed no lease while it knew of no other aggregator.
      roster.awaitRound(true);
    }
    confirmation.setVoters(voters);
  }

  private void handOver(UUID successor, List<UUID> voters) {
    if (!voters.contains(successor)) {
      setVoters(Stream.concat(voters.stream(), Stream.of(successor)).toList());
    }
    end(true);
    term.handOver(successor);
  }

  /** Tells the nodes that have not found this leader, or whose addresses for it are old. */
  private boolean callAbsent() {
    for (NodeEntry node : log.catalog().nodes()) {
      if (!node.id().equals(post.self()) && !roster.isResponsive(node.id())) {
        Thread.startVirtualThread(() -> call(node.id()));
      }
    }
    return !isOver();
  }

  private void call(UUID node) {
    try {
      new Line.Remote(post.peers().dial(node).connection()).wake();
    } catch (SqlException _) {
      // It is called again soon.
    }
  }

  synchronized LeaderService service(Request request, Function<Leader, LeaderService> factory) {
    if (isOver()) {
      throw notLeading();
    }
    return services.computeIfAbsent(request, _ -> factory.apply(this));
  }

  /** Stops acting as the leader. If it retires, it leaves the term's values exact. */
  private void end(boolean retiring) {
    List<Runnable> steps = new ArrayList<>();
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      services.values().forEach(service -> steps.add(service::close));
    }
    roster.close();
    steps.add(log::close);
    steps.add(() -> clock.close(retiring));
    for (RuntimeException failure : Parallel.attemptInTurn(steps, Runnable::run)) {
      LOG.log(System.Logger.Level.DEBUG, "While ending a term", failure);
    }
  }

  /** For a node that stops. With other voters it writes nothing, as they may have stopped. */
  void retireIfSoleVoter() {
    if (confirmation.isSoleVoter()) {
      end(true);
    }
  }

  /** Also waits for a handover that is under way. */
  void close() {
    end(false);
    Stream.of(watching, planning, voting, calling).forEach(Worker::close);
  }
}
