package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A partition that holds a transaction's changes or locks, with the contact that made them. */
record Participant(Primary primary, Member member) {
  Leaf leaf() {
    return member.leaf();
  }

  Outage lost() {
    String message =
        "Leaf %s went offline or gave up a partition, with uncommitted rows or locks"
            .formatted(member.entry().address());
    return new Outage(
        Outage.Kind.PASSING,
        List.of(primary),
        new SqlException(ErrorCode.NODE_UNAVAILABLE, message));
  }

  /** Makes one call for each leaf, side by side, and gives the failures. */
  static List<RuntimeException> tellLeaves(
      List<Participant> all, BiConsumer<Leaf, List<Primary>> call) {
    if (all.isEmpty()) {
      return List.of();
    }
    Map<Leaf, List<Primary>> byLeaf = new LinkedHashMap<>();
    for (Participant each : all) {
      byLeaf.computeIfAbsent(each.leaf(), _ -> new ArrayList<>(2)).add(each.primary);
    }
    return Parallel.attemptEach(
        byLeaf.entrySet(), entry -> call.accept(entry.getKey(), entry.getValue()));
  }
}
