package io.teraleaf.operator.report;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The conditions of a resource. */
public record Conditions(List<Condition> list) {
  public static final Conditions NONE = new Conditions(List.of());

  public static Conditions of(TeraleafCluster cluster) {
    ClusterStatus status = cluster.getStatus();
    return status == null ? NONE : new Conditions(status.conditions());
  }

  public Optional<Condition> get(String type) {
    return list.stream().filter(condition -> condition.getType().equals(type)).findFirst();
  }

  public boolean isTrue(String type) {
    return get(type).filter(condition -> condition.getStatus().equals("True")).isPresent();
  }

  /** Empty if there is no such condition. */
  public String reason(String type) {
    return get(type).map(Condition::getReason).orElse("");
  }

  /** The time of the last transition is kept unless the status changes. */
  public Conditions with(String type, Finding finding, long generation, Instant now) {
    return withStatus(type, finding.holds() ? "True" : "False", finding, generation, now);
  }

  /** As {@link #with}, while it is open whether the finding holds. */
  public Conditions withUnknown(String type, Finding finding, long generation, Instant now) {
    return withStatus(type, "Unknown", finding, generation, now);
  }

  private Conditions withStatus(
      String type, String status, Finding finding, long generation, Instant now) {
    Optional<Condition> old = get(type);
    Condition condition =
        new ConditionBuilder()
            .withType(type)
            .withStatus(status)
            .withReason(finding.reason())
            .withMessage(finding.message())
            .withObservedGeneration(generation)
            .withLastTransitionTime(
                old.filter(previous -> previous.getStatus().equals(status))
                    .map(Condition::getLastTransitionTime)
                    .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString()))
            .build();
    List<Condition> changed = new ArrayList<>(list);
    old.ifPresentOrElse(
        previous -> changed.set(list.indexOf(previous), condition), () -> changed.add(condition));
    return new Conditions(List.copyOf(changed));
  }

  public Conditions without(String type) {
    return new Conditions(
        list.stream().filter(condition -> !condition.getType().equals(type)).toList());
  }
}
