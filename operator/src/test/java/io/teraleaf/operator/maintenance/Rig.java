package io.teraleaf.operator.maintenance;

import static io.teraleaf.operator.run.FakeSession.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.maintenance.IndexMaintenance;
import io.teraleaf.crds.maintenance.MaintenanceSpec;
import io.teraleaf.crds.maintenance.MaintenanceStatus;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.run.Decision;
import io.teraleaf.operator.run.FakeSession;
import io.teraleaf.operator.run.RunPlanner;
import io.teraleaf.operator.run.RunState;
import io.teraleaf.operator.run.Survey;
import io.teraleaf.operator.run.Task;
import io.teraleaf.operator.run.Tasks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One IndexMaintenance on a pretended database, whose tasks end when a test says so. */
final class Rig implements RunPlanner.Surroundings<Progress> {
  private static final Pattern ALTER =
      Pattern.compile("ALTER INDEX `(\\w+)` ON \\S+ WHERE (.*) DEFERRED");
  private static final Pattern BUILD =
      Pattern.compile("BUILD INDEX `(\\w+)` ON \\S+ LEAF '(.*)\\.nodes:3307'");
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  final List<String> leaves = new ArrayList<>(List.of("leaf-0", "leaf-1", "leaf-2"));
  final Set<String> offline = new HashSet<>();
  final Set<String> building = new HashSet<>();
  final Map<String, String> conditions =
      new TreeMap<>(Map.of("by_price", "side = 'buy' AND at < '2020-01-01'", "by_side", ""));
  final Map<String, String> comments = new HashMap<>();

  /** As index@leaf. */
  final Set<String> pending = new HashSet<>();

  final List<String> statements = new ArrayList<>();
  final Map<String, Task<Progress>> running = new TreeMap<>();
  String indexZone = "SYSTEM";
  String clusterYaml =
      "{metadata: {generation: 1}, spec: {}, status: {observedGeneration: 1, conditions: []}}";
  Optional<String> rival = Optional.empty();
  Instant now = Instant.parse("2026-01-05T12:00:00Z");
  Decision<Progress> decision;
  int coverageReads;

  private final Instant created = now;
  private final MaintenanceKind kind = new MaintenanceKind();
  private final IndexMaintenance resource = new IndexMaintenance();
  private final Map<String, Object> spec = new HashMap<>();
  private final Map<String, Task.Outcome<Progress>> ended = new TreeMap<>();

  Rig(String fields) {
    resource.getMetadata().setGeneration(1L);
    set(
        "cluster: c, database: market, table: trade, indexes: [], timeZone: UTC, leavesAtATime: 1, cpuPercent: 100");
    set(fields);
  }

  Rig set(String fields) {
    Map<?, ?> changes = YAML.unmarshal("---\n{" + fields + "}", Map.class);
    changes.forEach((field, value) -> spec.put(field.toString(), value));
    resource.setSpec(YAML.convertValue(spec, MaintenanceSpec.class));
    return this;
  }

  /** Gives the reason of the condition. */
  String reconcile() {
    decision =
        RunPlanner.decide(
            new RunPlanner.Order(resource.getSpec(), kind.work(resource).toString(), created),
            RunState.of(status(), kind.progress(resource)),
            new Tasks.Activity<>(Set.copyOf(running.keySet()), Map.copyOf(ended)),
            this,
            now);
    kind.setStatus(resource, decision.state(), List.of());
    ended.clear();
    if (decision.stop()) {
      running.clear();
    }
    decision.start().forEach(task -> assertThat(running.put(task.key(), task)).isNull());
    return decision.verdict().reason();
  }

  String finish(String task) {
    ended.put(task, running.remove(task).runOn(() -> new FakeSession(this::answer)));
    return reconcile();
  }

  String fail(String task, int code) {
    assertThat(running.remove(task)).isNotNull();
    ended.put(task, new Task.Failed<>(new DatabaseException(code, "Error " + code)));
    return reconcile();
  }

  /** Lets every task succeed until none is started. */
  String runToEnd() {
    String reason = reconcile();
    for (int step = 0; !running.isEmpty(); step++) {
      assertThat(step).isLessThan(20);
      reason = finish(running.keySet().iterator().next());
    }
    return reason;
  }

  /** To the time at which the planner asked to be called again. */
  String pause() {
    now = now.plus(decision.pause());
    return reconcile();
  }

  String at(String time) {
    now = Instant.parse(time);
    return reconcile();
  }

  MaintenanceStatus status() {
    return resource.getStatus();
  }

  @Override
  public Survey<Progress> survey() {
    return kind.survey(resource, cluster(), new FakeSession(this::answer));
  }

  @Override
  public Survey<Progress> check() {
    return kind.check(resource, cluster(), new FakeSession(this::answer));
  }

  private TeraleafCluster cluster() {
    return YAML.unmarshal("---\n" + clusterYaml, TeraleafCluster.class);
  }

  @Override
  public Optional<String> rival() {
    return rival;
  }

  private List<Row> answer(String sql) {
    if (sql.startsWith("USE ")) {
      return listed(sql.endsWith(" `market`"), 1049, List.of());
    } else if (sql.startsWith("SHOW COLUMNS")) {
      return listed(
          sql.endsWith(" `trade`"),
          1146,
          Stream.of("at datetime(6)", "seen timestamp", "day date", "side varchar(4)")
              .map(column -> column.split(" "))
              .map(column -> row("FIELD", column[0], "TYPE", column[1]))
              .toList());
    } else if (sql.startsWith("SHOW INDEXES")) {
      return Stream.concat(Stream.of("PRIMARY"), conditions.keySet().stream())
          .map(index ->
              row(
                  "KEY_NAME",
                  index,
                  "SEQ_IN_INDEX",
                  1,
                  "NON_UNIQUE",
                  index.equals("PRIMARY") ? 0 : 1,
                  "CONDITION",
                  conditions.get(index),
                  "COMMENT",
                  comments.get(index)))
          .toList();
    } else if (sql.contains("INDEX_COVERAGE")) {
      coverageReads++;
      return conditions.keySet().stream()
          .flatMap(index -> leaves.stream().map(leaf -> coverage(index, leaf)))
          .toList();
    } else if (sql.contains(".LEAVES")) {
      return leaves.stream()
          .map(leaf ->
              row(
                  "HOST",
                  leaf + ".nodes",
                  "PORT",
                  3307,
                  "STATE",
                  offline.contains(leaf) ? "offline" : "online"))
          .toList();
    } else if (!sql.contains("DATABASE_REDUNDANCY")) {
      change(sql);
    }
    return List.of();
  }

  private static List<Row> listed(boolean exists, int error, List<Row> rows) {
    if (!exists) {
      throw new DatabaseException(error, "No such thing");
    }
    return rows;
  }

  private Row coverage(String index, String leaf) {
    return row(
        "TABLE_SCHEMA",
        "market",
        "TABLE_NAME",
        "trade",
        "INDEX_NAME",
        index,
        "LEAF",
        leaf + ".nodes:3307",
        "TIME_ZONE",
        indexZone,
        "ROWS_PENDING",
        pending.contains(index + "@" + leaf) ? 100 : 0,
        "STATE",
        building.contains(leaf) ? "building" : "pending");
  }

  private void change(String sql) {
    statements.add(sql);
    Matcher alter = ALTER.matcher(sql);
    Matcher build = BUILD.matcher(sql);
    if (alter.matches()) {
      conditions.put(alter.group(1), alter.group(2));
      comments.put(alter.group(1), "deferred");
      leaves.forEach(leaf -> pending.add(alter.group(1) + "@" + leaf));
    } else if (build.matches()) {
      pending.remove(build.group(1) + "@" + build.group(2));
      if (pending.stream().noneMatch(each -> each.startsWith(build.group(1) + "@"))) {
        comments.remove(build.group(1));
      }
    }
  }
}
