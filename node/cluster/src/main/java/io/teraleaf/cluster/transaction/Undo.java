package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.function.Consumer;

/** Takes a transaction's later steps back on the leaves, and gives the failures that doom it. */
record Undo(long transaction, Footprint touched) {
  List<RuntimeException> changesFrom(int step) {
    List<Participant> changed = touched.takeChangesFrom(step);
    Consumer<Participant> undo = each -> undoIn(each, step);
    return changed.stream().allMatch(each -> each.leaf().isInProcess())
        ? Parallel.attemptInTurn(changed, undo)
        : Parallel.attemptEach(changed, undo);
  }

  private void undoIn(Participant participant, int step) {
    try {
      participant.leaf().undoFrom(participant.primary(), transaction, step);
    } catch (SqlException e) {
      if (!Outage.isLoss(e)) {
        throw e;
      }
      touched.markLost(participant.primary());
    }
  }

  /** Lets go of the partitions that no earlier step has used. */
  List<RuntimeException> visitsFrom(int step) {
    return Participant.tellLeaves(
            touched.takeVisitsFrom(step), (leaf, led) -> leaf.abort(led, transaction))
        .stream()
        .filter(failure -> !Outage.isLoss(failure))
        .toList();
  }
}
