package io.teraleaf.operator.plan;

import io.teraleaf.operator.model.Seat;
import java.util.Optional;

/** What the planner must heed of where pods can run. By default, there is nothing. */
public interface PlacementAdvice {
  PlacementAdvice NONE = new PlacementAdvice() {};

  /** Why the pod of a seat that has none is not to be made yet. */
  default Optional<String> reasonToWait(Seat seat) {
    return Optional.empty();
  }

  /** Whether a kubelet has refused the seat's pod, which stays until its delay is over. */
  default boolean isRejected(Seat seat) {
    return false;
  }

  /** Why a pod that has never run is to be made again now, as a clause that follows its name. */
  default Optional<String> reasonToReplace(Seat seat) {
    return Optional.empty();
  }

  /** Whether a pod must restart although its revision is current. */
  default boolean outdates(Seat seat) {
    return false;
  }

  /** Why a pod that runs must not be stopped: its successor would have nowhere to go. */
  default Optional<String> reasonToKeep(Seat seat) {
    return Optional.empty();
  }
}
