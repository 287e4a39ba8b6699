package io.teraleaf.operator.run;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.run.Run;
import io.teraleaf.crds.run.RunSpec;
import io.teraleaf.crds.run.RunStatus;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sessions;
import io.teraleaf.operator.model.Revisions;
import io.teraleaf.operator.report.Conditions;
import io.teraleaf.operator.report.Events;
import io.teraleaf.operator.report.Finding;
import io.teraleaf.operator.report.ReconcileMetrics;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out what {@link RunPlanner} decides. A task starts only once the status says so, and the
 * status is read from the API server and not from a cache, so a new operator finds every run.
 */
public abstract class RunReconciler<
        R extends CustomResource<? extends RunSpec, ? extends RunStatus>, P>
    implements Reconciler<R> {
  private static final Duration SURVEY_PATIENCE = Duration.ofSeconds(30);
  private static final Duration AFTER_CONFLICT = Duration.ofMillis(100);
  private static final int TURNS = 64;

  /** What the reconcilers of all kinds share. */
  public record Tools(
      KubernetesClient client,
      Sessions sessions,
      Events events,
      ReconcileMetrics reconciles,
      RunMetrics runs,
      InstantSource clock) {}

  private final RunKind<R, P> kind;
  private final Tools tools;
  private final Tasks<P> tasks = new Tasks<>();
  private final Signals<R> signals = new Signals<>(this::forget);

  /** By subject: held from the look for a rival until the new run is in the status. */
  private final List<Lock> turns = Stream.<Lock>generate(ReentrantLock::new).limit(TURNS).toList();

  protected RunReconciler(RunKind<R, P> kind, Tools tools) {
    this.kind = kind;
    this.tools = tools;
  }

  @Override
  public List<EventSource<?, R>> prepareEventSources(EventSourceContext<R> context) {
    return List.of(signals);
  }

  @Override
  public UpdateControl<R> reconcile(R cached, Context<R> context) {
    Optional<Duration> pause =
        tools
            .reconciles()
            .measure(
                cached.getKind(),
                () -> Optional.ofNullable(tools.client().resource(cached).get()).map(this::inTurn));
    if (context.getPrimaryCache().get(ResourceID.fromResource(cached)).isEmpty()) {
      // Its deletion may have been signalled before this reconcile started a task.
      forget(cached);
    }
    UpdateControl<R> control = UpdateControl.noUpdate();
    return pause.map(time -> control.rescheduleAfter(time.plusMillis(1))).orElse(control);
  }

  private Duration inTurn(R resource) {
    Lock turn = turns.get(Math.floorMod(kind.subject(resource).hashCode(), TURNS));
    turn.lock();
    try {
      return act(resource);
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
      return AFTER_CONFLICT;
    } finally {
      turn.unlock();
    }
  }

  private Duration act(R resource) {
    ObjectMeta metadata = resource.getMetadata();
    String owner = metadata.getUid();
    RunStatus before = resource.getStatus();
    Instant now = tools.clock().instant();
    Tasks.Activity<P> activity = tasks.of(owner);
    Decision<P> decision =
        RunPlanner.decide(
            new RunPlanner.Order(
                resource.getSpec(),
                Revisions.of(kind.work(resource)),
                Instant.parse(metadata.getCreationTimestamp())),
            RunState.of(before, kind.progress(resource)),
            activity,
            new Look(resource),
            now);

    Decision.Verdict verdict = decision.verdict();
    Conditions conditions = before == null ? Conditions.NONE : new Conditions(before.conditions());
    Finding finding =
        new Finding(verdict.succeeded().orElse(false), verdict.reason(), verdict.message());
    Conditions changed =
        verdict.succeeded().isPresent()
            ? conditions.with(RunStatus.SUCCEEDED, finding, metadata.getGeneration(), now)
            : conditions.withUnknown(RunStatus.SUCCEEDED, finding, metadata.getGeneration(), now);
    kind.setStatus(resource, decision.state(), changed.list());
    if (!Objects.equals(before, resource.getStatus())) {
      tools.client().resource(resource).updateStatus();
    }

    tasks.acknowledge(owner, activity);
    if (decision.stop()) {
      tasks.stop(owner);
    }
    for (Task<P> task : decision.start()) {
      tasks.start(owner, task, () -> open(resource, Duration.ZERO), () -> signals.wake(resource));
    }
    tools.runs().put(resource);
    if (!conditions.reason(RunStatus.SUCCEEDED).equals(verdict.reason())) {
      announce(resource, verdict.succeeded().equals(Optional.of(false)), finding);
    }
    return decision.pause();
  }

  private void announce(R resource, boolean bad, Finding finding) {
    if (bad) {
      tools.events().warning(resource, finding.reason(), finding.message());
    } else {
      tools.events().normal(resource, finding.reason(), finding.message());
    }
  }

  private Session open(R resource, Duration patience) {
    return tools
        .sessions()
        .open(resource.getMetadata().getNamespace(), resource.getSpec().cluster(), patience);
  }

  private void forget(R resource) {
    tasks.stop(resource.getMetadata().getUid());
    tools.runs().remove(resource);
  }

  private final class Look implements RunPlanner.Surroundings<P> {
    private final R resource;
    private final String namespace;

    Look(R resource) {
      this.resource = resource;
      namespace = resource.getMetadata().getNamespace();
    }

    @Override
    public Survey<P> survey() {
      return ask((cluster, session) -> kind.survey(resource, cluster, session));
    }

    @Override
    public Survey<P> check() {
      return ask((cluster, session) -> kind.check(resource, cluster, session));
    }

    private Survey<P> ask(BiFunction<TeraleafCluster, Session, Survey<P>> question) {
      String name = resource.getSpec().cluster();
      TeraleafCluster cluster =
          tools
              .client()
              .resources(TeraleafCluster.class)
              .inNamespace(namespace)
              .withName(name)
              .get();
      if (cluster == null) {
        return new Survey.Wrong<>(
            "UnknownCluster", "There is no TeraleafCluster '" + name + "' in this namespace");
      }
      if (!Conditions.of(cluster).isTrue(ClusterStatus.READY)) {
        return new Survey.Unfit<>(
            "ClusterNotReady", "The run waits for cluster " + name + " to be ready");
      }
      try (Session session = open(resource, SURVEY_PATIENCE)) {
        return question.apply(cluster, session);
      } catch (DatabaseException e) {
        return new Survey.Unanswered<>(e.getMessage());
      }
    }

    @Override
    public Optional<String> rival() {
      return tools.client().resources(kind.type()).inNamespace(namespace).list().getItems().stream()
          .filter(other ->
              kind.subject(other).equals(kind.subject(resource)) && isRunning(other.getStatus()))
          .map(other -> other.getMetadata().getName())
          .filter(other -> !other.equals(resource.getMetadata().getName()))
          .findFirst();
    }

    private static boolean isRunning(@Nullable RunStatus status) {
      Run run = status == null ? null : status.lastRun();
      return run != null && run.phase() == Run.Phase.RUNNING;
    }
  }
}
