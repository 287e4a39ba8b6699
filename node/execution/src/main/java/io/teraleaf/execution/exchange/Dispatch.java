package io.teraleaf.execution.exchange;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.pruning.ShardPruning;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Placements;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a fragment: the leaves that can give rows, and the feeds of its exchanges. */
public final class Dispatch implements AutoCloseable {
  private final Leaves leaves;
  private final QueryContext context;
  private final Function<Plan, ResultStream> onAggregator;
  private final List<Feed> feeds = new ArrayList<>();
  private final List<ResultStream> streams = new ArrayList<>();

  public Dispatch(Leaves leaves, QueryContext context, Function<Plan, ResultStream> onAggregator) {
    this.leaves = leaves;
    this.context = context;
    this.onAggregator = onAggregator;
  }

  /** Starts the fragment, and gives the rows of each leaf. */
  public List<ResultStream> start(Plan fragment) {
    TableSchema home = Placements.home(fragment);
    boolean exchanges = Plans.contains(fragment, Plan.Exchange.class::isInstance);
    Optional<Leaves.Target> whole = exchanges ? leaves.holdingDatabaseOf(home) : Optional.empty();
    List<Leaves.Target> targets =
        whole.isPresent() ? List.of(whole.get()) : leaves.holding(home, shardHashes(fragment));
    Plan sent =
        exchanges ? cut(fragment, whole.isPresent() ? home.database() : null, targets) : fragment;
    for (int target = 0; target < targets.size(); target++) {
      List<BatchStream> inputs = new ArrayList<>(feeds.size());
      for (Feed feed : feeds) {
        inputs.add(feed.reader(target));
      }
      streams.add(targets.get(target).start(sent, inputs, context));
    }
    return streams;
  }

  /** Whether the fragment reads rows that are sent to it, and so cannot be started again. */
  public boolean hasInputs() {
    return !feeds.isEmpty();
  }

  /** A leaf that owns none of these hashes gives no rows; null if any leaf may. */
  private long @Nullable [] shardHashes(Plan fragment) {
    return switch (fragment) {
      case Plan.Scan scan -> ShardPruning.hashes(scan, context);
      case Plan.Exchange _ -> null;
      case Plan.Unary unary -> shardHashes(unary.input());
      case Plan.HashJoin join -> {
        long[] ofBuild =
            join.preserved() == Plan.Preserved.PROBE ? null : shardHashes(join.build());
        yield ofBuild != null || join.preserved() == Plan.Preserved.BUILD
            ? ofBuild
            : shardHashes(join.probe());
      }
      default -> null;
    };
  }

  /**
   * Replaces each exchange with the input that feeds it. Rows need not travel within {@code
   * wholeDatabase}, all of which lies on the one leaf.
   */
  private Plan cut(Plan plan, @Nullable String wholeDatabase, List<Leaves.Target> targets) {
    if (!(plan instanceof Plan.Exchange exchange)) {
      return Plans.mapInputs(plan, input -> cut(input, wholeDatabase, targets));
    }
    if (exchange.input() instanceof Plan.Gather(Plan fragment)
        && Placements.home(fragment).database().equals(wholeDatabase)) {
      return cut(fragment, wholeDatabase, targets);
    }
    List<LongPredicate> owners = targets.stream().<LongPredicate>map(leaf -> leaf::owns).toList();
    feeds.add(new Feed(exchange, onAggregator.apply(exchange.input()), owners, context));
    return new Plan.Receive(feeds.size() - 1, exchange.types());
  }

  /** The sum of the leaves' profiles, and then one for each input. */
  public List<OperatorProfile> profiles() {
    return Stream.concat(
            streams.stream().map(ResultStream::profile).reduce(OperatorProfile::plus).stream(),
            feeds.stream().map(Feed::profile))
        .toList();
  }

  @Override
  public void close() {
    try {
      streams.forEach(ResultStream::close);
    } finally {
      feeds.forEach(Feed::close);
    }
  }
}
