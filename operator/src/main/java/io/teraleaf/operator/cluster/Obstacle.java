package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.teraleaf.operator.report.Finding;
import java.util.Set;
import java.util.function.Supplier;

/** Something that the operator cannot put right itself. */
final class Obstacle extends RuntimeException {
  private static final Set<Integer> REFUSALS = Set.of(400, 403, 422);

  private final transient Finding finding;

  Obstacle(String reason, String message) {
    super(message);
    finding = Finding.yes(reason, message);
  }

  /** Makes an obstacle of a no from the API server, as opposed to a failure or a lost race. */
  static <T> T onRefusal(String reason, Supplier<T> request) {
    try {
      return request.get();
    } catch (KubernetesClientException e) {
      if (!REFUSALS.contains(e.getCode())) {
        throw e;
      }
      String words = e.getStatus() == null ? null : e.getStatus().getMessage();
      throw new Obstacle(reason, String.valueOf(words == null ? e.getMessage() : words));
    }
  }

  static void onRefusal(String reason, Runnable request) {
    onRefusal(
        reason,
        () -> {
          request.run();
          return true;
        });
  }

  Finding finding() {
    return finding;
  }
}
