package io.teraleaf.operator.cluster;

import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.plan.Step;
import io.teraleaf.operator.report.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The steps that were lately refused or taken, by cluster. It only spares the API server and the
 * list of events, so nothing is lost with it.
 */
final class Recent {
  private static final Duration REFUSAL_TIME = Duration.ofSeconds(15);

  /** The database also refuses while an earlier change settles, which takes moments. */
  private static final Duration SQL_REFUSAL_TIME = Duration.ofSeconds(2);

  private static final Duration REPEAT_TIME = Duration.ofMinutes(1);

  /** A new generation of the spec starts afresh. */
  private record Subject(String uid, long generation) {
    Subject(TeraleafCluster cluster) {
      this(cluster.getMetadata().getUid(), cluster.getMetadata().getGeneration());
    }
  }

  private record Refusal(Subject subject, Step step, Finding why, Instant until) {}

  private record Taken(Step step, Instant at) {}

  private final List<Refusal> refusals = new ArrayList<>();
  private final Map<Subject, Taken> lastTaken = new HashMap<>();

  synchronized void refused(TeraleafCluster cluster, Step step, Finding why, Instant now) {
    Duration time = step instanceof Step.Administer ? SQL_REFUSAL_TIME : REFUSAL_TIME;
    refusals.add(new Refusal(new Subject(cluster), step, why, now.plus(time)));
  }

  synchronized Map<Step, Finding> refusals(TeraleafCluster cluster, Instant now) {
    refusals.removeIf(refusal -> refusal.until().isBefore(now));
    Subject subject = new Subject(cluster);
    Map<Step, Finding> found = new LinkedHashMap<>();
    refusals.stream()
        .filter(refusal -> refusal.subject().equals(subject))
        .forEach(refusal -> found.put(refusal.step(), refusal.why()));
    return found;
  }

  /** Notes a step, and tells whether it differs from the one before. */
  synchronized boolean isNew(TeraleafCluster cluster, Step step, Instant now) {
    lastTaken.values().removeIf(taken -> taken.at().plus(REPEAT_TIME).isBefore(now));
    Taken before = lastTaken.put(new Subject(cluster), new Taken(step, now));
    return before == null || !before.step().equals(step);
  }
}
