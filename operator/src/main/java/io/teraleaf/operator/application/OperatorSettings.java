package io.teraleaf.operator.application;

import io.teraleaf.operator.model.Names;
import java.util.Map;
import java.util.Optional;

/**
 * What the operator reads from its environment.
 *
 * @param watchedNamespace empty for all
 * @param ownNamespace where its Lease is
 */
record OperatorSettings(
    String nodeImage,
    Optional<String> watchedNamespace,
    String ownNamespace,
    String podName,
    String leaseName) {
  static OperatorSettings from(Map<String, String> environment) {
    return new OperatorSettings(
        required(environment, "TERALEAF_NODE_IMAGE"),
        optional(environment, "TERALEAF_WATCH_NAMESPACE"),
        required(environment, "POD_NAMESPACE"),
        required(environment, "POD_NAME"),
        optional(environment, "TERALEAF_LEASE_NAME").orElse(Names.OPERATOR));
  }

  private static Optional<String> optional(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  private static String required(Map<String, String> environment, String name) {
    return optional(environment, name)
        .orElseThrow(() -> new IllegalArgumentException("Set " + name));
  }
}
