package io.teraleaf.operator.report;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.teraleaf.operator.model.Names;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;

/** Records Kubernetes Events. One that cannot be recorded is only logged. */
public final class Events {
  private static final System.Logger LOG = System.getLogger(Events.class.getName());

  private final KubernetesClient client;
  private final InstantSource clock;

  public Events(KubernetesClient client, InstantSource clock) {
    this.client = client;
    this.clock = clock;
  }

  public void normal(HasMetadata subject, String reason, String message) {
    record(subject, "Normal", reason, message);
  }

  public void warning(HasMetadata subject, String reason, String message) {
    record(subject, "Warning", reason, message);
  }

  private void record(HasMetadata subject, String type, String reason, String message) {
    ObjectMeta metadata = subject.getMetadata();
    LOG.log(
        System.Logger.Level.INFO,
        "%s %s/%s: %s"
            .formatted(subject.getKind(), metadata.getNamespace(), metadata.getName(), message));
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    var event =
        new EventBuilder()
            .withNewMetadata()
            .withGenerateName(metadata.getName() + "-")
            .withNamespace(metadata.getNamespace())
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(subject.getApiVersion())
            .withKind(subject.getKind())
            .withNamespace(metadata.getNamespace())
            .withName(metadata.getName())
            .withUid(metadata.getUid())
            .endInvolvedObject()
            .withNewSource()
            .withComponent(Names.OPERATOR)
            .endSource()
            .withType(type)
            .withReason(reason)
            .withMessage(message)
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1)
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      LOG.log(System.Logger.Level.WARNING, "An event was not recorded: " + e.getMessage());
    }
  }
}
