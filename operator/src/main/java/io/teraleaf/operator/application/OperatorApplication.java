package io.teraleaf.operator.application;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Gauge;
import io.prometheus.client.hotspot.DefaultExports;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.maintenance.IndexMaintenance;
import io.teraleaf.operator.backup.BackupReconciler;
import io.teraleaf.operator.cluster.ClusterReconciler;
import io.teraleaf.operator.database.Sessions;
import io.teraleaf.operator.maintenance.MaintenanceReconciler;
import io.teraleaf.operator.report.Events;
import io.teraleaf.operator.report.ReconcileMetrics;
import io.teraleaf.operator.run.RunMetrics;
import io.teraleaf.operator.run.RunReconciler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Waits for the Lease, and then runs the reconcilers until the process is stopped. */
@Singleton
final class OperatorApplication {
  private static final int RECONCILE_THREADS = 16;

  private final OperatorSettings settings = OperatorSettings.from(System.getenv());
  private final CollectorRegistry registry = new CollectorRegistry();
  private final Gauge leader =
      Gauge.build("teraleaf_operator_leader", "1 while this operator holds the Lease.")
          .register(registry);
  private final ReconcileMetrics metrics = new ReconcileMetrics(registry);
  private final KubernetesClient client = connect();
  private final Operator operator =
      new Operator(options ->
          options
              .withKubernetesClient(client)
              .withCloseClientOnStop(false)
              .withConcurrentReconciliationThreads(RECONCILE_THREADS)
              .withReconciliationTerminationTimeout(Duration.ofSeconds(3)));
  private @Nullable Election election;

  /** A newer CRD may have fields that this release does not know. */
  private static KubernetesClient connect() {
    ObjectMapper mapper =
        new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    return new KubernetesClientBuilder()
        .withKubernetesSerialization(new KubernetesSerialization(mapper, true))
        .build();
  }

  void start(@Observes StartupEvent event) {
    DefaultExports.register(registry);
    election = new Election(client, settings, this::lead);
  }

  private void lead() {
    InstantSource clock = InstantSource.system();
    Events events = new Events(client, clock);
    Sessions sessions = new Sessions(client);
    var clusters =
        new ClusterReconciler(client, sessions, events, metrics, clock, settings.nodeImage());
    register(TeraleafCluster.class, clusters);
    var tools =
        new RunReconciler.Tools(
            client, sessions, events, metrics, new RunMetrics().register(registry), clock);
    register(IndexMaintenance.class, new MaintenanceReconciler(tools));
    register(TeraleafBackup.class, new BackupReconciler(tools));
    operator.start();
    clusters.conditionMetrics().register(registry);
    leader.set(1);
  }

  private <R extends HasMetadata> void register(Class<R> type, Reconciler<R> reconciler) {
    metrics.declare(HasMetadata.getKind(type));
    operator.register(
        reconciler, options -> settings.watchedNamespace().ifPresent(options::settingNamespace));
  }

  void stop(@Observes ShutdownEvent event) {
    operator.stop();
    if (election != null) {
      election.close();
    }
    client.close();
  }

  /** False if a watch has failed, which a restart mends. A standby is healthy. */
  boolean isHealthy() {
    return leader.get() == 0 || operator.getRuntimeInfo().allEventSourcesAreHealthy();
  }

  CollectorRegistry registry() {
    return registry;
  }
}
