package io.teraleaf.operator.maintenance;

import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.maintenance.Advance;
import io.teraleaf.crds.maintenance.LeafProgress;
import io.teraleaf.crds.maintenance.LeafProgress.State;
import io.teraleaf.crds.maintenance.MaintenanceSpec;
import io.teraleaf.crds.run.Run;
import io.teraleaf.operator.maintenance.TableFacts.Index;
import io.teraleaf.operator.maintenance.TableFacts.Leaf;
import io.teraleaf.operator.report.Conditions;
import io.teraleaf.operator.run.Spans;
import io.teraleaf.operator.run.Survey;
import io.teraleaf.operator.run.Survey.Step;
import io.teraleaf.operator.run.Task;
import io.teraleaf.operator.run.Zones;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The steps of a maintenance run: set the boundary, give each leaf its turn, and check that no row
 * is pending. Only the boundary and the leaves' turns are remembered; the rest is observed.
 */
final class MaintenancePlanner implements Survey.Work<Progress> {
  private static final String SET_BOUNDARY = "boundary";
  private static final Set<String> TIME_TYPES = Set.of("DATE", "DATETIME", "TIMESTAMP");

  private final MaintenanceSpec spec;
  private final TableFacts facts;
  private final List<Index> indexes;
  private final Statements statements;

  private MaintenancePlanner(MaintenanceSpec spec, TableFacts facts, List<Index> indexes) {
    this.spec = spec;
    this.facts = facts;
    this.indexes = indexes;
    statements = new Statements(spec, facts);
  }

  static Survey<Progress> survey(MaintenanceSpec spec, TeraleafCluster cluster, TableFacts facts) {
    List<Index> indexes =
        spec.indexes().isEmpty()
            ? facts.indexes().stream()
                .filter(index -> spec.optimize() == null && !index.condition().isEmpty())
                .toList()
            : spec.indexes().stream()
                .flatMap(name -> facts.index(name).stream())
                .distinct()
                .toList();
    MaintenancePlanner planner = new MaintenancePlanner(spec, facts, indexes);
    return planner
        .checkIndexes()
        .or(planner::checkAdvance)
        .or(() -> planner.checkHealth(cluster))
        .orElse(planner);
  }

  private Optional<Survey<Progress>> checkIndexes() {
    for (String name : spec.indexes()) {
      if (facts.index(name).isEmpty()) {
        return wrong("UnknownIndex", "Table '%s' has no index '%s'".formatted(spec.table(), name));
      }
    }
    return indexes.isEmpty() && spec.optimize() == null
        ? wrong(
            "NoPartialIndex",
            "Table '%s' has no partial index. Create one, or name indexes".formatted(spec.table()))
        : Optional.empty();
  }

  private Optional<Survey<Progress>> checkAdvance() {
    Advance advance = spec.advance();
    if (advance == null) {
      return Optional.empty();
    }
    Optional<String> type = facts.typeOf(advance.column());
    if (type.isEmpty()) {
      return wrong(
          "UnknownColumn",
          "Table '%s' has no column '%s'".formatted(spec.table(), advance.column()));
    }
    if (!TIME_TYPES.contains(type.get())) {
      return wrong(
          "WrongColumnType",
          "Column '%s' is %s, and not DATE, DATETIME or TIMESTAMP"
              .formatted(advance.column(), type.get()));
    }
    if (Zones.find(advance.timeZone()).isEmpty()) {
      return wrong("UnknownTimeZone", Zones.missing(advance.timeZone()));
    }
    return indexes.stream()
        .filter(Index::unique)
        .findFirst()
        .flatMap(index ->
            wrong(
                "UniqueIndex",
                "Index '%s' is unique, so it cannot be partial".formatted(index.name())));
  }

  /** The cluster's conditions lag a little behind the database, so both are asked. */
  private Optional<Survey<Progress>> checkHealth(TeraleafCluster cluster) {
    Conditions conditions = Conditions.of(cluster);
    ClusterStatus status = cluster.getStatus();
    if (cluster.getSpec().paused()) {
      return unfit("ClusterPaused", "is paused");
    }
    if (conditions.isTrue(ClusterStatus.DEGRADED)
        || !facts.leaves().stream().allMatch(Leaf::online)) {
      return unfit("ClusterDegraded", "is degraded");
    }
    if (conditions.isTrue(ClusterStatus.PROGRESSING)
        || status == null
        || status.observedGeneration() != cluster.getMetadata().getGeneration()) {
      return unfit("ClusterChanging", "is being changed");
    }
    return facts.healthy()
        ? Optional.empty()
        : unfit("ClusterDegraded", "has copies that are behind or moving");
  }

  private static Optional<Survey<Progress>> wrong(String reason, String message) {
    return Optional.of(new Survey.Wrong<>(reason, message));
  }

  private Optional<Survey<Progress>> unfit(String reason, String state) {
    return Optional.of(
        new Survey.Unfit<>(reason, "The run waits while cluster " + spec.cluster() + " " + state));
  }

  @Override
  public Progress begin(Instant now, Progress before) {
    Advance advance = spec.advance();
    return new Progress(
        advance == null ? null : now.minus(Spans.parse(advance.lag())).toString(), List.of());
  }

  @Override
  public Step<Progress> next(Run run, Progress recorded, Set<String> running) {
    Progress progress = observe(recorded);
    Optional<Index> changing = indexes.stream().filter(Index::isChanging).findFirst();
    if (changing.isPresent()) {
      return Step.working(
          progress,
          List.of(),
          "Index '%s' is %s by another statement"
              .formatted(changing.get().name(), changing.get().comment()));
    }
    List<String> alterations = alterations(progress);
    if (!alterations.isEmpty() || running.contains(SET_BOUNDARY)) {
      List<Task<Progress>> start =
          running.isEmpty()
              ? List.of(task(SET_BOUNDARY, alterations, UnaryOperator.identity()))
              : List.of();
      return Step.working(progress, start, "Setting the boundary to " + progress.boundary());
    }
    boolean allDone = progress.leaves().stream().allMatch(leaf -> leaf.state() == State.DONE);
    return allDone ? finish(progress) : takeTurns(progress, running);
  }

  private Progress observe(Progress recorded) {
    return new Progress(
        recorded.boundary(),
        facts.leaves().stream()
            .map(leaf ->
                new LeafProgress(
                    leaf.name(),
                    recorded.stateOf(leaf.name()),
                    spec.advance() == null ? null : rowsPending(leaf)))
            .toList());
  }

  private long rowsPending(Leaf leaf) {
    return indexes.stream()
        .mapToLong(index -> index.rowsPending().getOrDefault(leaf.address(), 0L))
        .sum();
  }

  private List<String> alterations(Progress progress) {
    Advance advance = spec.advance();
    String boundary = progress.boundary();
    return advance == null || boundary == null
        ? List.of()
        : indexes.stream()
            .flatMap(
                index -> statements.setBoundary(index, advance, Instant.parse(boundary)).stream())
            .toList();
  }

  /**
   * A leaf that was started, or builds anyway, goes first: an old statement may still run there.
   */
  private Step<Progress> takeTurns(Progress progress, Set<String> running) {
    List<Leaf> chosen =
        facts.leaves().stream()
            .filter(leaf ->
                progress.stateOf(leaf.name()) != State.DONE && !running.contains(leaf.name()))
            .sorted(
                Comparator.comparing(
                    leaf -> progress.stateOf(leaf.name()) == State.PENDING && !isBuilding(leaf)))
            .limit(Math.max(0, spec.leavesAtATime() - running.size()))
            .toList();
    Progress after = progress;
    List<Task<Progress>> start = new ArrayList<>();
    Set<String> working = new TreeSet<>(running);
    for (Leaf leaf : chosen) {
      after = after.with(leaf.name(), State.STARTED);
      working.add(leaf.name());
      start.add(
          task(
              leaf.name(),
              statements.work(leaf, indexes),
              later -> later.with(leaf.name(), State.DONE)));
    }
    long done = progress.leaves().stream().filter(leaf -> leaf.state() == State.DONE).count();
    return Step.working(
        after,
        start,
        "%d of %d leaves are done. At work: %s"
            .formatted(done, progress.leaves().size(), String.join(", ", working)));
  }

  private boolean isBuilding(Leaf leaf) {
    return indexes.stream().anyMatch(index -> index.buildingOn().contains(leaf.address()));
  }

  /**
   * A leaf may have been given rows since its turn. And an index stays deferred, so that leaves do
   * not mend it by themselves, until a BUILD INDEX ends with no row pending anywhere.
   */
  private Step<Progress> finish(Progress progress) {
    if (spec.advance() == null) {
      return Step.done(
          progress, spec.rebuild() ? "Rebuilt " + indexNames() : "Optimized table " + spec.table());
    }
    List<Leaf> again = facts.leaves().stream().filter(leaf -> rowsPending(leaf) > 0).toList();
    if (again.isEmpty() && indexes.stream().noneMatch(Index::isDeferred)) {
      return Step.done(progress, "Advanced " + indexNames() + " to " + progress.boundary());
    }
    Progress reopened = progress;
    for (Leaf leaf : again.isEmpty() ? facts.leaves().subList(0, 1) : again) {
      reopened = reopened.with(leaf.name(), State.PENDING);
    }
    return Step.working(reopened, List.of(), "Rows have come since the leaves had their turns");
  }

  private String indexNames() {
    return indexes.stream().map(Index::name).collect(Collectors.joining(", "));
  }

  private static Task<Progress> task(
      String key, List<String> statements, UnaryOperator<Progress> change) {
    return new Task<>(
        key,
        session -> {
          statements.forEach(session::execute);
          return change;
        });
  }
}
