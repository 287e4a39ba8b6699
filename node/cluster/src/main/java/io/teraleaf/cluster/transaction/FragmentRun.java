package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.membership.Member;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a fragment over some partitions. If their leaf fails before it has given a row, the
 * fragment goes to whichever leaves lead them next. Where it cannot, because it has inputs or needs
 * a whole database, the outage is left with the transaction for the statement to be tried again.
 */
final class FragmentRun implements ResultStream {
  private record Part(LeafTarget target, Member member, ResultStream rows) {}

  private final Transaction transaction;
  private final Routes routes;
  private final Plan fragment;
  private final List<BatchStream> inputs;
  private final QueryContext context;

  /** Read one after another; there are several only after a failover. */
  private final List<Part> parts = new ArrayList<>(1);

  private int reading;
  private boolean hasGivenRows;
  private @Nullable OutageWait wait;

  FragmentRun(LeafTarget target, Plan fragment, List<BatchStream> inputs, QueryContext context) {
    this.transaction = target.transaction();
    this.routes = transaction.routes();
    this.fragment = fragment;
    this.inputs = inputs;
    this.context = context;
    try {
      start(List.of(target));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void start(List<LeafTarget> targets) {
    Deque<LeafTarget> left = new ArrayDeque<>(targets);
    for (LeafTarget target = left.poll(); target != null; target = left.poll()) {
      Member member = null;
      try {
        member = routes.contact(target.leaf());
        // Only now is it certain that this epoch and this contact have the transaction's own rows.
        transaction.requireIntactIfWriting();
        parts.add(
            new Part(target, member, member.leaf().run(fragment, inputs, target.read(), context)));
      } catch (SqlException e) {
        successorsOf(target, member, e).reversed().forEach(left::addFirst);
      }
    }
  }

  @Override
  public @Nullable Batch next() {
    while (reading < parts.size()) {
      Part part = parts.get(reading);
      try {
        Batch batch = part.rows().next();
        if (batch != null) {
          hasGivenRows |= batch.size() > 0;
          return batch;
        }
        reading++;
        hasGivenRows = false;
      } catch (SqlException e) {
        start(successorsOf(part.target(), part.member(), e));
        parts.remove(reading).rows().close();
      }
    }
    return null;
  }

  /** Waits for where to go instead, or throws. */
  private List<LeafTarget> successorsOf(
      LeafTarget target, @Nullable Member member, SqlException failure) {
    Outage outage = target.requireOutage(failure, member, inputs);
    if (inputs.isEmpty() && !hasGivenRows) {
      wait = wait == null ? new OutageWait(routes, context::isCancelled) : wait;
      if (!wait.awaitNextTry(outage)) {
        transaction.outages().noteLasting();
        throw outage.error();
      }
      List<LeafTarget> successors = target.again();
      if (!target.whole() || successors.size() == 1) {
        return successors;
      }
    }
    transaction.outages().note(outage);
    throw outage.error();
  }

  @Override
  public OperatorProfile profile() {
    return parts.stream()
        .map(part -> part.rows().profile().onLeaf(part.member().entry().address().toString()))
        .reduce(OperatorProfile::plus)
        .orElseThrow();
  }

  @Override
  public void close() {
    for (Part part : parts) {
      part.rows().close();
    }
  }
}
