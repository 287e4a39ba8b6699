package io.teraleaf.execution.join;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives verdicts to the left rows of a semi, anti or mark join, whichever side they are on. A row
 * is not paired again once its verdict cannot rise. For one thread.
 */
final class PartnerSearch {
  private final JoinTable table;
  private final JoinShape shape;
  private final QueryContext context;
  private final Pairs pairs = new Pairs();
  private final @Nullable PairCondition residual;
  private final @Nullable PairCondition test;

  PartnerSearch(JoinTable table, QueryContext context, Recorder recorder, OperatorStats stats) {
    this.table = table;
    this.context = context;
    shape = table.shape();
    residual = PairCondition.of(shape.plan().residual(), context, recorder, stats);
    test = PairCondition.of(shape.plan().test(), context, recorder, stats);
  }

  /** {@code verdicts} are the batch's, and are raised only if the probe side is the left one. */
  void judge(Batch batch, byte[] verdicts) {
    if (!shape.hasTestKeys()) {
      judge(batch, verdicts, table.main());
      return;
    }
    for (NullGroup group : NullGroup.of(batch, shape.probeKeys(), shape.plainKeys())) {
      int[] places = shape.judgesProbe() ? group.places() : null;
      byte[] own = places == null ? verdicts : new byte[places.length];
      for (JoinTable.Lookup lookup : table.lookups(group.nullKeys())) {
        judge(group.rows(), own, lookup);
      }
      for (int row = 0; places != null && row < places.length; row++) {
        Verdicts.raise(verdicts, places[row], own[row]);
      }
    }
  }

  private void judge(Batch batch, byte[] verdicts, JoinTable.Lookup lookup) {
    pairs.start(batch, lookup);
    if (shape.judgesProbe()) {
      if (shape.hasConditions()) {
        searchChains(batch.size(), verdicts, lookup.best());
      } else {
        judgeByKeys(batch.size(), verdicts, lookup.best());
      }
    } else if (shape.hasConditions()) {
      while (pairs.hasMore()) {
        pairs.listMore();
        pairs.dropSettled(lookup.verdicts(), lookup.best());
        judgePairs(lookup.verdicts(), pairs.buildRows, lookup.best());
      }
    } else {
      judgeChains(batch.size(), lookup);
    }
  }

  private void judgeByKeys(int size, byte[] verdicts, byte best) {
    int[] first = pairs.candidates;
    for (int row = 0; row < size; row++) {
      verdicts[row] = (byte) Math.max(verdicts[row], best & (~first[row] >> 31));
    }
  }

  private void judgeChains(int size, JoinTable.Lookup lookup) {
    int[] first = pairs.candidates;
    int[] next = lookup.index().next();
    boolean[] visited = lookup.visited();
    for (int row = 0; row < size; row++) {
      int match = first[row];
      if (match != KeyIndex.NONE && !visited[match]) {
        visited[match] = true;
        do {
          Verdicts.raise(lookup.verdicts(), match, lookup.best());
          match = next == null ? KeyIndex.END : next[match];
        } while (match != KeyIndex.END);
      }
    }
  }

  /** Tries one candidate of each row, and then ever more of the rows that are still open. */
  private void searchChains(int size, byte[] verdicts, byte best) {
    int[] open = new int[size];
    Arrays.setAll(open, row -> row);
    int count = size;
    for (int each = 1; ; each = Math.min(2 * each, Batch.TARGET_ROWS)) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = open[i];
        open[kept] = row;
        kept += (~pairs.candidates[row] & (verdicts[row] - best)) >>> 31;
      }
      count = kept;
      if (count == 0) {
        return;
      }
      pairs.listSome(open, count, Math.clamp(Batch.TARGET_ROWS / count, 1, each));
      judgePairs(verdicts, pairs.probeRows, best);
    }
  }

  private void judgePairs(byte[] verdicts, int[] leftRows, byte best) {
    context.checkCancelled();
    if (residual != null) {
      residual.filter(pairs);
    }
    LongVector truth = test == null || pairs.count == 0 ? null : test.evaluate(pairs);
    for (int pair = 0; pair < pairs.count; pair++) {
      if (truth != null && truth.isNull(pair)) {
        Verdicts.raise(verdicts, leftRows[pair], Verdicts.UNKNOWN);
      } else if (truth == null || truth.values()[pair] != 0) {
        Verdicts.raise(verdicts, leftRows[pair], best);
      }
    }
  }
}
