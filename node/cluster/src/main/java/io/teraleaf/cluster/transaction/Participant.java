package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.function.Consumer;

/** A partition that holds a transaction's changes or locks, with the contact that made them. */
record Participant(PartitionId partition, Member member) {
  Leaf leaf() {
    return member.leaf();
  }

  void requireReachable() {
    if (!leaf().isReachable()) {
      throw lost();
    }
  }

  SqlException lost() {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE,
        "Leaf " + member.entry().address() + " went offline with uncommitted rows or locks");
  }

  /** Makes a call that waits for no disk on each, and gives the failures. */
  static List<RuntimeException> tellEach(List<Participant> all, Consumer<Participant> call) {
    for (Participant each : all) {
      if (!each.leaf().isInProcess()) {
        return Parallel.attemptEach(all, call);
      }
    }
    return Parallel.attemptInTurn(all, call);
  }
}
