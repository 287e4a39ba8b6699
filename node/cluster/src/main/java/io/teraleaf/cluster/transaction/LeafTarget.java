package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.membership.Member;
import io.teraleaf.cluster.membership.Route;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.table.ReadView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A leaf that is to run a fragment at a statement's view. */
record LeafTarget(Route route, Member member, ReadView view) implements Leaves.Target {
  /** See {@link Leaves#holding}. */
  static List<Leaves.Target> holding(
      Route route, TableSchema table, long @Nullable [] shardHashes, ReadView view) {
    List<Leaves.Target> targets = new ArrayList<>(route.leaves().size());
    for (Member member : route.leaves()) {
      LeafTarget target = new LeafTarget(route, member, view);
      if (table.options().reference() ? targets.isEmpty() : target.ownsAny(shardHashes)) {
        target.requireSnapshot();
        targets.add(target);
      }
    }
    return targets;
  }

  private boolean ownsAny(long @Nullable [] shardHashes) {
    if (shardHashes == null) {
      return true;
    }
    for (long hash : shardHashes) {
      if (owns(hash)) {
        return true;
      }
    }
    return false;
  }

  private void requireSnapshot() {
    if (view.timestamp() < member.joinedAt()) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "Leaf %s joined after the snapshot was taken, please retry transaction"
              .formatted(member.entry().address()));
    }
  }

  @Override
  public boolean owns(long shardHash) {
    return route.ownerOf(shardHash).leaf().equals(member.leaf());
  }

  @Override
  public ResultStream start(Plan fragment, List<BatchStream> inputs, QueryContext context) {
    return member.leaf().run(fragment, inputs, view, context);
  }
}
