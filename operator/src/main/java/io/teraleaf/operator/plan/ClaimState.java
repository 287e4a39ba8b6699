package io.teraleaf.operator.plan;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.Revisions;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the planner needs to know of a volume claim.
 *
 * @param capacityBytes 0 until it is bound
 * @param deleting someone has deleted it, and it lasts only as long as its pod
 * @param retired see {@link Names#RETIRED}
 * @param lost its volume no longer exists
 * @param unmetRevision while it waits for an empty volume, the hash of the storage that it was made
 *     for
 */
public record ClaimState(
    long requestedBytes,
    long capacityBytes,
    boolean deleting,
    boolean retired,
    boolean lost,
    Optional<String> unmetRevision) {
  public static ClaimState of(PersistentVolumeClaim claim) {
    Optional<PersistentVolumeClaimStatus> status = Optional.ofNullable(claim.getStatus());
    return new ClaimState(
        bytes(claim.getSpec().getResources().getRequests()),
        status.map(bound -> bytes(bound.getCapacity())).orElse(0L),
        claim.isMarkedForDeletion(),
        claim.getMetadata().getAnnotations().containsKey(Names.RETIRED),
        status.map(PersistentVolumeClaimStatus::getPhase).filter("Lost"::equals).isPresent(),
        Optional.of(Revisions.stampOn(claim))
            .filter(stamp -> !stamp.isEmpty() && !pointsToData(claim.getSpec())));
  }

  /** True once it is bound, and of one that is being restored from a snapshot or a backup. */
  private static boolean pointsToData(PersistentVolumeClaimSpec spec) {
    return Stream.of(
            spec.getVolumeName(), spec.getSelector(), spec.getDataSource(), spec.getDataSourceRef())
        .anyMatch(Objects::nonNull);
  }

  private static long bytes(Map<String, Quantity> resources) {
    Quantity storage = resources.get("storage");
    return storage == null ? 0 : storage.getNumericalAmount().longValue();
  }

  boolean isGrowing() {
    return capacityBytes > 0 && capacityBytes < requestedBytes;
  }
}
