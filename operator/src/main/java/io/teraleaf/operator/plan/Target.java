package io.teraleaf.operator.plan;

import io.teraleaf.operator.model.Blueprint;
import io.teraleaf.operator.model.Passwords;
import io.teraleaf.operator.model.Role;

/**
 * What pods and passwords are to be.
 *
 * @param trust see {@link Names#TRUST}
 */
public record Target(
    String aggregatorRevision,
    String leafRevision,
    String trust,
    PlacementAdvice placement,
    Passwords passwords) {

  public static Target of(Blueprint blueprint, PlacementAdvice placement, Passwords passwords) {
    return new Target(
        blueprint.revision(Role.AGGREGATOR),
        blueprint.revision(Role.LEAF),
        blueprint.trust(),
        placement,
        passwords);
  }

  boolean outdates(SeatState state) {
    String revision = state.isLeaf() ? leafRevision : aggregatorRevision;
    return state.pod().filter(pod -> !pod.revision().equals(revision)).isPresent()
        || placement.outdates(state.seat());
  }
}
