package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sessions;
import io.teraleaf.operator.model.Blueprint;
import io.teraleaf.operator.model.Images;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.numa.LeafPlacement;
import io.teraleaf.operator.plan.Assessment;
import io.teraleaf.operator.plan.DeclaredUsers;
import io.teraleaf.operator.plan.Observation;
import io.teraleaf.operator.plan.Plan;
import io.teraleaf.operator.plan.Planner;
import io.teraleaf.operator.plan.Step;
import io.teraleaf.operator.plan.Target;
import io.teraleaf.operator.report.ConditionMetrics;
import io.teraleaf.operator.report.Conditions;
import io.teraleaf.operator.report.Events;
import io.teraleaf.operator.report.Finding;
import io.teraleaf.operator.report.ReconcileMetrics;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Brings a cluster one step nearer to its spec. Watches only say when to look: the database's own
 * health raises no event, so it also looks again after a short time.
 */
@ControllerConfiguration(
    maxReconciliationInterval =
        @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.SECONDS))
public final class ClusterReconciler implements Reconciler<TeraleafCluster> {
  private static final System.Logger LOG = System.getLogger(ClusterReconciler.class.getName());
  private static final String KIND = HasMetadata.getKind(TeraleafCluster.class);

  private static final Duration SQL_PATIENCE = Duration.ofSeconds(5);
  private static final Duration AT_ONCE = Duration.ofMillis(100);
  private static final Duration SOON = Duration.ofSeconds(1);
  private static final Duration LATER = Duration.ofSeconds(5);

  private final KubernetesClient client;
  private final Sessions sessions;
  private final Events events;
  private final ReconcileMetrics metrics;
  private final Observer observer;
  private final String defaultImage;
  private final StatusWriter status;
  private final Placements placements;
  private final InitialRestore restore;
  private final Recent recent = new Recent();
  private final ConditionMetrics conditionMetrics = new ConditionMetrics();

  public ClusterReconciler(
      KubernetesClient client,
      Sessions sessions,
      Events events,
      ReconcileMetrics metrics,
      InstantSource clock,
      String defaultImage) {
    this.client = client;
    this.sessions = sessions;
    this.events = events;
    this.metrics = metrics;
    this.defaultImage = defaultImage;
    observer = new Observer(this::open, this::openAsRoot, recent, clock);
    status = new StatusWriter(client, events);
    placements = new Placements(client, this::open);
    restore = new InitialRestore(sessions, SQL_PATIENCE);
  }

  public ConditionMetrics conditionMetrics() {
    return conditionMetrics;
  }

  @Override
  public List<EventSource<?, TeraleafCluster>> prepareEventSources(
      EventSourceContext<TeraleafCluster> context) {
    conditionMetrics.readFrom(context.getPrimaryCache()::list);
    return List.of(watch(Pod.class, context), watch(PersistentVolumeClaim.class, context));
  }

  private static <T extends HasMetadata> EventSource<T, TeraleafCluster> watch(
      Class<T> type, EventSourceContext<TeraleafCluster> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, TeraleafCluster.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(Names.MANAGED_BY + "=" + Names.OPERATOR + "," + Names.INSTANCE)
            .withSecondaryToPrimaryMapper(object ->
                Set.of(
                    new ResourceID(
                        object.getMetadata().getLabels().get(Names.INSTANCE),
                        object.getMetadata().getNamespace())))
            .build(),
        context);
  }

  @Override
  public UpdateControl<TeraleafCluster> reconcile(
      TeraleafCluster cached, Context<TeraleafCluster> context) {
    Duration pause = metrics.measure(KIND, () -> attempt(cached));
    return UpdateControl.<TeraleafCluster>noUpdate().rescheduleAfter(pause);
  }

  /** Races and a database that is changing its leader are everyday matters, not errors. */
  private Duration attempt(TeraleafCluster cached) {
    try {
      TeraleafCluster cluster = client.resource(cached).get();
      return cluster == null || cluster.isMarkedForDeletion() ? LATER : advance(cluster);
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
      return AT_ONCE;
    }
  }

  /** Returns how long to wait before looking again. */
  private Duration advance(TeraleafCluster cluster) {
    Belongings belongings = new Belongings(client, cluster);
    Groundwork groundwork = new Groundwork(belongings);
    if (groundwork.awaitsCleanup()) {
      Observation seen = observer.blank(cluster);
      return report(
          belongings,
          seen,
          placements.of(belongings, seen),
          new Plan(
              Step.Idle.WAIT,
              "AwaitingCleanup",
              "Waiting for the objects of a deleted cluster of this name to go"),
          List.of());
    }
    List<Finding> problems = new ArrayList<>(groundwork.followDeletionPolicy());
    Observation seen = observer.observe(belongings, groundwork.recordsFounding());
    LeafPlacement placement = placements.of(belongings, seen);
    if (cluster.getSpec().paused()) {
      return report(belongings, seen, placement, Planner.paused(), problems);
    }
    Groundwork.Foundation foundation;
    try {
      foundation =
          Obstacle.onRefusal(
              "ObjectRefused", () -> groundwork.layFoundation(seen, images(belongings).wanted()));
    } catch (Obstacle e) {
      return report(
          belongings,
          seen,
          placement,
          Plan.blocked(e.finding().reason(), e.finding().message()),
          List.of());
    }
    Blueprint blueprint = foundation.blueprint().with(placement.shape());
    problems.addAll(groundwork.furnish(seen));
    placement.problem().ifPresent(problems::add);
    problems.addAll(new DeclaredUsers(cluster.getSpec(), foundation.passwords()).problems());
    Plan plan = Planner.next(seen, Target.of(blueprint, placement, foundation.passwords()));
    if (plan.step() instanceof Step.Idle) {
      return report(belongings, seen, placement, plan, problems);
    }
    try {
      new Steps(
              client,
              belongings,
              blueprint,
              placement,
              () -> open(cluster),
              () -> openAsRoot(cluster))
          .take(plan.step());
    } catch (Obstacle e) {
      recent.refused(cluster, plan.step(), plan.explain(e.finding()), seen.now());
      return AT_ONCE;
    } catch (DatabaseException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          plan.message() + " failed, and is tried again: " + e.getMessage());
      return report(
          belongings,
          seen,
          placement,
          new Plan(Step.Idle.WAIT, plan.reason(), plan.message() + ": " + e.getMessage()),
          problems);
    }
    boolean isNew = recent.isNew(cluster, plan.step(), seen.now());
    if (isNew) {
      announce(cluster, plan);
    }
    Duration pause = report(belongings, seen, placement, plan, problems);
    return isNew ? pause : SOON;
  }

  private Session open(TeraleafCluster cluster) {
    return sessions.open(
        cluster.getMetadata().getNamespace(), cluster.getMetadata().getName(), SQL_PATIENCE);
  }

  private Session openAsRoot(TeraleafCluster cluster) {
    return sessions.openAsRoot(
        cluster.getMetadata().getNamespace(), cluster.getMetadata().getName(), SQL_PATIENCE);
  }

  private Images images(Belongings belongings) {
    return new Images(belongings.cluster(), belongings.pods().values(), defaultImage);
  }

  private void announce(TeraleafCluster cluster, Plan plan) {
    if (Assessment.interruptsService(plan)) {
      events.warning(cluster, plan.reason(), plan.message());
    } else if (!(plan.step() instanceof Step.TellZone)) {
      events.normal(cluster, plan.reason(), plan.message());
    }
  }

  private Duration report(
      Belongings belongings,
      Observation seen,
      LeafPlacement placement,
      Plan plan,
      List<Finding> problems) {
    TeraleafCluster cluster = belongings.cluster();

    boolean restoring =
        restore.follow(
            belongings,
            Assessment.of(seen, plan, problems, Conditions.of(cluster)),
            seen.now(),
            (assessment, restored) ->
                status.write(
                    cluster, seen, assessment, images(belongings).proven(), placement, restored));
    if (plan.step() instanceof Step.Idle idle) {
      return idle == Step.Idle.WAIT || restoring ? SOON : LATER;
    }
    return AT_ONCE;
  }
}
