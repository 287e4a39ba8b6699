package io.teraleaf.execution.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.TestResources;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FeedTest {
  private static final Batch MEGABYTE = Batch.of(LongVector.of(new long[1 << 17]));
  private static final long MEMORY_LIMIT = 32 << 20;

  private final MemoryBudget memory = MemoryBudget.root("the test", MEMORY_LIMIT);
  private final QueryContext context =
      new QueryContext(
          TestResources.node(),
          new Bindings(List.of(), List.of(), 0, "SYSTEM"),
          new ExecutionOptions(false, CompileMode.NEVER, MEMORY_LIMIT, false),
          new Warnings(),
          memory);

  @Test
  void aLeafThatDoesNotReadHoldsUpNoOtherAndMissesNothing() {
    try (Feed feed = broadcast(20)) {
      assertThat(count(feed.reader(0))).isEqualTo(20);
      assertThat(count(feed.reader(1))).isEqualTo(20);
      assertThat(memory.usedBytes()).isZero();
    }
  }

  @Test
  void nothingIsQueuedForALeafThatHasFinished() {
    try (Feed feed = broadcast(100)) {
      feed.reader(1).close();
      assertThat(count(feed.reader(0))).isEqualTo(100);
    }
  }

  @Test
  void aQueueBeyondTheMemoryLimitGoesToDisk() {
    try (Feed feed = broadcast(50)) {
      assertThat(count(feed.reader(0))).isEqualTo(50);

      assertThat(count(feed.reader(1))).isEqualTo(50);
    }
    assertThat(memory.usedBytes()).isZero();
  }

  @Test
  void rowsThatWereDroppedDoNotLookLikeAnEnd() {
    Feed feed = broadcast(3);
    assertThat(count(feed.reader(0))).isEqualTo(3);
    feed.close();
    assertThatThrownBy(() -> count(feed.reader(1))).hasMessageContaining("interrupted");
  }

  private static int count(BatchStream rows) {
    int batches = 0;
    while (rows.next() != null) {
      batches++;
    }
    return batches;
  }

  private Feed broadcast(int batches) {
    BatchStream rows = BatchStream.of(Collections.nCopies(batches, MEGABYTE));
    ResultStream source =
        new ResultStream() {
          @Override
          public @Nullable Batch next() {
            return rows.next();
          }

          @Override
          public OperatorProfile profile() {
            return new OperatorStats().toProfile("Source", "", List.of());
          }

          @Override
          public void close() {
            rows.close();
          }
        };
    Plan.Exchange plan = new Plan.Exchange(Plans.ONE_ROW, List.of());
    return new Feed(plan, source, new Routing(2, new int[] {0, 1}), context);
  }
}
