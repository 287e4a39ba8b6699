package io.teraleaf.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.Specs;
import io.teraleaf.operator.database.ListedDatabase;
import io.teraleaf.operator.database.ListedNode;
import io.teraleaf.operator.model.Blueprint;
import io.teraleaf.operator.model.Fixtures;
import io.teraleaf.operator.model.PasswordHashes;
import io.teraleaf.operator.model.Passwords;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.plan.PodState.Phase;
import io.teraleaf.operator.report.Conditions;
import io.teraleaf.operator.report.Finding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pods and claims that follow the planner's steps, around a {@link FakeDatabase}. It fails the test
 * on any step that could lose data, and on a second founding.
 */
final class FakeCluster {
  static final String CRASHING = "crashing";
  static final String HANGING = "hanging";
  static final String MISSING_CLASS = "missing";
  private static final int MAX_TURNS = 2000;

  private static final class FakePod {
    Phase phase = Phase.PENDING;
    Blueprint blueprint;
    String revision;
    Instant since;
    boolean founder;
    boolean knowsZone;
  }

  private static final class FakeClaim {
    String node;
    long bytes;
    Optional<String> unmetRevision;
    boolean deleting;
    boolean retired;
  }

  final FakeDatabase database = new FakeDatabase();

  /** The steps so far. */
  final List<Step> steps = new ArrayList<>();

  /** Seats whose node is replaying its log. */
  final Set<Seat> recovering = new HashSet<>();

  /** Which steps the API server refuses. */
  Predicate<Step> refused = _ -> false;

  /** The turns in which a partition or the leader was missing. */
  int outages;

  /** Whether a restore is yet to end. */
  boolean restoring;

  private final Passwords passwords = new Passwords(PasswordHashes.of("own"), new HashMap<>());
  private final List<String> edits = new ArrayList<>();
  private final Map<Seat, FakePod> pods = new TreeMap<>();
  private final Map<Seat, FakeClaim> claims = new TreeMap<>();
  private final Map<Step, Finding> refusals = new LinkedHashMap<>();
  private Blueprint blueprint;
  private Target target;
  private Conditions conditions = Conditions.NONE;
  private Assessment assessment;
  private Instant now = Instant.EPOCH;
  private boolean foundingRecorded;
  private int volumes;
  private int foundings;

  FakeCluster(String spec) {
    edit("image: v1");
    edit(spec);
  }

  /** A settled cluster with one database, and no steps on record. */
  static FakeCluster running(String spec, int copies) {
    FakeCluster cluster = new FakeCluster(spec);
    cluster.settle();
    cluster.database.create(copies);
    cluster.settle();
    cluster.steps.clear();
    cluster.outages = 0;
    return cluster;
  }

  static Seat leaf(int ordinal) {
    return new Seat("db", Role.LEAF, ordinal);
  }

  static Seat aggregator(int ordinal) {
    return new Seat("db", Role.AGGREGATOR, ordinal);
  }

  void edit(String spec) {
    edits.add(spec);
    TeraleafCluster cluster = Specs.cluster(edits.toArray(String[]::new));
    blueprint =
        new Blueprint(
            cluster,
            cluster.getSpec().image(),
            "root-password-1",
            cluster.getSpec().tls().toString());
    target = Target.of(blueprint, PlacementAdvice.NONE, passwords);
    refusals.clear();
  }

  /** Edits a user's Secret, or with null deletes it. */
  void setPassword(String user, String password) {
    passwords
        .users()
        .compute(user, (_, _) -> password == null ? null : PasswordHashes.of(password));
  }

  /** Holds until the next edit. */
  void advise(PlacementAdvice advice) {
    target = Target.of(blueprint, advice, passwords);
  }

  /** Runs until the planner rests, and checks that the cluster is then as its spec says. */
  void settle() {
    until(plan -> plan.step() == Step.Idle.REST);
    List<SeatState> seats = observe().seats();
    assertThat(seats)
        .allMatch(state -> state.wanted() && !state.isRetired() && !target.outdates(state));
    if (blueprint.cluster().getSpec().hibernate()) {
      assertThat(pods).isEmpty();
    } else {
      assertThat(seats).allMatch(state -> state.isUp() && state.hasDuty(ListedNode.Duty.SERVING));
      assertThat(
              List.of(
                  assessment.ready().holds(),
                  assessment.progressing().holds(),
                  assessment.degraded().holds()))
          .containsExactly(true, false, false);
    }
  }

  Plan until(Predicate<Plan> test) {
    Plan plan = null;
    for (int turn = 0; turn < MAX_TURNS; turn++) {
      plan = turn();
      if (test.test(plan)) {
        return plan;
      }
    }
    throw new AssertionError("Stuck at " + plan);
  }

  void run(int turns) {
    IntStream.range(0, turns).forEach(_ -> turn());
  }

  /** One reconcile, and then one second without the operator. */
  Plan turn() {
    Plan plan = reconcile();
    tick();
    return plan;
  }

  Plan reconcile() {
    Observation seen = observe();
    foundingRecorded = seen.founded();
    Plan plan = Planner.next(seen, target);
    assessment =
        Assessment.of(seen, plan, new DeclaredUsers(seen.spec(), passwords).problems(), conditions);
    conditions = conditions.with(ClusterStatus.READY, assessment.ready(), 1, now);
    if (refused.test(plan.step())) {
      refusals.put(plan.step(), Finding.yes("Refused", "The API server says no"));
    } else if (!(plan.step() instanceof Step.Idle)) {
      steps.add(plan.step());
      take(plan.step());
    }
    return plan;
  }

  Assessment assessment() {
    return assessment;
  }

  /** The pods that the operator has deleted, in order. */
  List<Seat> stopped() {
    return steps.stream()
        .flatMap(step ->
            switch (step) {
              case Step.RestartPod(Seat seat) -> Stream.of(seat);
              case Step.DeletePods(List<Seat> seats) -> seats.stream();
              default -> Stream.<Seat>empty();
            })
        .toList();
  }

  /** Tells one volume from another. */
  String volumeOf(Seat seat) {
    return claims.get(seat).node;
  }

  void deletePod(Seat seat) {
    if (pods.containsKey(seat)) {
      pods.get(seat).phase = Phase.TERMINATING;
      database.stop(volumeOf(seat));
    }
  }

  void evict(Seat seat) {
    pods.get(seat).phase = Phase.FINISHED;
    database.stop(volumeOf(seat));
  }

  void crash(Seat seat) {
    pods.get(seat).phase = Phase.CRASHED;
    database.stop(volumeOf(seat));
  }

  void deleteClaim(Seat seat) {
    claims.get(seat).deleting = true;
  }

  /** Deletes the resource, and applies it again once its pods are gone. */
  void reapply() {
    pods.keySet().forEach(this::deletePod);
    tick();
    foundingRecorded = false;
    conditions = Conditions.NONE;
  }

  private void take(Step step) {
    switch (step) {
      case Step.Idle _ -> {}
      case Step.CreateClaim(Seat seat) -> {
        FakeClaim claim = new FakeClaim();
        claim.node = "node" + volumes++;
        PersistentVolumeClaim asked = new Fixtures(blueprint.cluster()).claim(seat);
        ClaimState unbound = ClaimState.of(asked);
        claim.bytes = unbound.requestedBytes();
        claim.unmetRevision =
            unbound
                .unmetRevision()
                .filter(_ -> MISSING_CLASS.equals(asked.getSpec().getStorageClassName()));
        assertThat(claims.put(seat, claim)).isNull();
      }
      case Step.GrowClaim(Seat seat, String size) -> claims.get(seat).bytes = bytes(size);
      case Step.RetireClaim(Seat seat) -> claims.get(seat).retired = true;
      case Step.DeleteClaim(Seat seat) -> {
        assertThat(database.has(volumeOf(seat))).as("the cluster has " + seat).isFalse();
        deleteClaim(seat);
      }
      case Step.CreatePod create -> {
        FakePod pod = new FakePod();
        pod.blueprint = blueprint;
        pod.revision =
            create.seat().role() == Role.LEAF ? target.leafRevision() : target.aggregatorRevision();
        pod.founder = create.founder();
        pod.since = now;
        assertThat(pods.put(create.seat(), pod)).isNull();
      }
      case Step.TellZone(Seat seat) -> pods.get(seat).knowsZone = true;
      case Step.RestartPod(Seat seat) -> stop(seat);
      case Step.DeletePods(List<Seat> seats) -> seats.forEach(this::stop);
      case Step.Administer(String sql) -> database.execute(sql);
      case Step.Declare(String sql) -> database.declare(sql);
      case Step.MendAccount(String sql) -> database.accounts.execute(sql, true);
      default -> throw new AssertionError(step);
    }
  }

  private void stop(Seat seat) {
    if (claims.get(seat).deleting && pods.get(seat).phase != Phase.PENDING) {
      assertThat(database.dependsOn(volumeOf(seat)))
          .as("the cluster needs the volume of " + seat)
          .isFalse();
    }
    deletePod(seat);
  }

  private static long bytes(String size) {
    return new Quantity(size).getNumericalAmount().longValue();
  }

  void tick() {
    now = now.plusSeconds(1);
    pods.values().removeIf(pod -> pod.phase == Phase.TERMINATING);
    claims
        .entrySet()
        .removeIf(claim -> claim.getValue().deleting && !pods.containsKey(claim.getKey()));
    pods.forEach((seat, pod) -> {
      Phase next = nextPhase(seat, pod);
      pod.since = (next == Phase.READY) == (pod.phase == Phase.READY) ? pod.since : now;
      pod.phase = next;
    });
    database.tick();
    if (!database.hasLeader()
        || !database.listing().databases().stream().allMatch(ListedDatabase::takesWrites)) {
      outages++;
    }
  }

  private Phase nextPhase(Seat seat, FakePod pod) {
    FakeClaim claim = claims.get(seat);
    if (pod.phase == Phase.FINISHED) {
      return Phase.FINISHED;
    }
    if (pod.phase == Phase.PENDING) {
      return pod.knowsZone && !claim.deleting && claim.unmetRevision.isEmpty()
          ? Phase.RUNNING
          : Phase.PENDING;
    }
    if (pod.blueprint.image().equals(CRASHING) || database.isRemoved(claim.node)) {
      return Phase.CRASHED;
    }
    if (pod.blueprint.image().equals(HANGING) || recovering.contains(seat)) {
      return Phase.RUNNING;
    }
    boolean founds = pod.founder && !foundingRecorded && !database.has(claim.node);
    if (founds) {
      assertThat(++foundings).as("foundings").isEqualTo(1);
    }
    database.start(claim.node, seat, founds);
    return database.serves(claim.node) ? Phase.READY : Phase.RUNNING;
  }

  private Observation observe() {
    Map<Seat, PodState> podStates = new TreeMap<>();
    pods.forEach((seat, pod) ->
        podStates.put(
            seat,
            new PodState(
                pod.phase,
                pod.revision,
                pod.blueprint.trust(),
                pod.since,
                !pod.knowsZone,
                Optional.of(Finding.yes("PodCrashing", seat.name()))
                    .filter(_ -> pod.phase == Phase.CRASHED))));
    Map<Seat, ClaimState> claimStates = new TreeMap<>();
    claims.forEach((seat, claim) ->
        claimStates.put(
            seat,
            new ClaimState(
                claim.bytes,
                claim.unmetRevision.isEmpty() ? claim.bytes : 0,
                claim.deleting,
                claim.retired,
                false,
                claim.unmetRevision)));
    boolean answers =
        database.hasLeader()
            && pods.entrySet().stream()
                .anyMatch(pod ->
                    pod.getKey().role() == Role.AGGREGATOR && pod.getValue().phase == Phase.READY);
    return new Observation(
        "db",
        blueprint.cluster().getSpec(),
        foundingRecorded,
        restoring,
        podStates,
        claimStates,
        answers ? Optional.of(database.listing()) : Optional.empty(),
        "No aggregator is ready",
        refusals,
        now);
  }
}
