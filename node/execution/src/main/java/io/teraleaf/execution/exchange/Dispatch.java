package io.teraleaf.execution.exchange;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.pruning.ShardPruning;
import io.teraleaf.execution.query.Delivery;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.optimizer.AggregateSplit;
import io.teraleaf.sql.plan.Placements;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a fragment: the leaves that can give rows, and the deliveries of its exchanges. */
public final class Dispatch implements AutoCloseable {
  /** A fragment without exchanges, and where it runs. */
  private record Stage(Plan fragment, List<Leaves.Sender> runs) {}

  private final Leaves leaves;
  private final QueryContext context;
  private final BiFunction<Plan, QueryContext, ResultStream> onAggregator;
  private final List<Delivery> deliveries = new ArrayList<>();
  private final List<ResultStream> streams = new ArrayList<>();

  public Dispatch(
      Leaves leaves,
      QueryContext context,
      BiFunction<Plan, QueryContext, ResultStream> onAggregator) {
    this.leaves = leaves;
    this.context = context;
    this.onAggregator = onAggregator;
  }

  /** Starts the fragment, and gives the rows of each leaf. */
  public List<ResultStream> start(Plan fragment) {
    Stage stage = prepare(fragment);
    for (Leaves.Sender run : stage.runs) {
      streams.add(run.target().start(stage.fragment, run.inputs(), context));
    }
    return streams;
  }

  /** Whether the fragment reads rows that are sent to it, and so cannot be started again. */
  public boolean hasInputs() {
    return !deliveries.isEmpty();
  }

  private Stage prepare(Plan fragment) {
    TableSchema home = Placements.home(fragment);
    boolean exchanges = Plans.contains(fragment, Plan.Exchange.class::isInstance);
    Optional<Leaves.Target> whole = exchanges ? leaves.holdingDatabaseOf(home) : Optional.empty();
    List<Leaves.Target> targets =
        whole.isPresent() ? List.of(whole.get()) : leaves.holding(home, shardHashes(fragment));
    Plan sent =
        exchanges && !targets.isEmpty()
            ? cut(fragment, whole.isPresent() ? home.database() : null, Routing.to(targets))
            : fragment;
    List<Leaves.Sender> runs = new ArrayList<>(targets.size());
    for (Leaves.Target target : targets) {
      List<BatchStream> inputs = new ArrayList<>(deliveries.size());
      for (Delivery delivery : deliveries) {
        inputs.add(delivery.reader(runs.size()));
      }
      runs.add(new Leaves.Sender(target, inputs));
    }
    return new Stage(sent, runs);
  }

  /** A leaf that owns none of these hashes gives no rows; null if any leaf may. */
  private long @Nullable [] shardHashes(Plan fragment) {
    return switch (fragment) {
      case Plan.Scan scan -> ShardPruning.hashes(scan, context);
      case Plan.Exchange _ -> null;
      case Plan.Unary unary -> shardHashes(unary.input());
      case Plan.HashJoin join -> {
        long[] ofBuild = join.keepsUnmatchedProbe() ? null : shardHashes(join.build());
        yield ofBuild != null || join.keepsUnmatchedBuild() ? ofBuild : shardHashes(join.probe());
      }
      default -> null;
    };
  }

  /**
   * Replaces each exchange with the input that receives its rows. Rows need not travel within
   * {@code wholeDatabase}, all of which lies on the one leaf.
   */
  private Plan cut(Plan plan, @Nullable String wholeDatabase, Routing routing) {
    if (plan instanceof Plan.Aggregate aggregate
        && aggregate.input() instanceof Plan.Exchange exchange
        && !staysPut(exchange, wholeDatabase)) {
      return Plans.mapInputs(
          AggregateSplit.acrossExchange(aggregate, exchange),
          input -> cut(input, wholeDatabase, routing));
    }
    if (!(plan instanceof Plan.Exchange exchange)) {
      return Plans.mapInputs(plan, input -> cut(input, wholeDatabase, routing));
    }
    if (staysPut(exchange, wholeDatabase)) {
      return cut(((Plan.Gather) exchange.input()).input(), wholeDatabase, routing);
    }
    deliveries.add(deliver(exchange, routing));
    return new Plan.Receive(deliveries.size() - 1, exchange.types());
  }

  private static boolean staysPut(Plan.Exchange exchange, @Nullable String wholeDatabase) {
    return exchange.input() instanceof Plan.Gather(Plan fragment)
        && Placements.home(fragment).database().equals(wholeDatabase);
  }

  private Delivery deliver(Plan.Exchange exchange, Routing routing) {
    if (!(exchange.input() instanceof Plan.Gather(Plan fragment))) {
      QueryContext part = context.forPart();
      return new Feed(exchange, onAggregator.apply(exchange.input(), part), routing, part);
    }
    Dispatch below = new Dispatch(leaves, context, onAggregator);
    try {
      Stage stage = below.prepare(fragment);
      Plan.Exchange sent = new Plan.Exchange(stage.fragment, exchange.keys());
      return new Direct(leaves.deliver(sent, stage.runs, routing, context), below);
    } catch (RuntimeException e) {
      below.close();
      throw e;
    }
  }

  /** The sum of the leaves' profiles, and then one for each input. */
  public List<OperatorProfile> profiles() {
    return Stream.concat(
            streams.stream().map(ResultStream::profile).reduce(OperatorProfile::plus).stream(),
            deliveries.stream().map(Delivery::profile))
        .toList();
  }

  @Override
  public void close() {
    try {
      streams.forEach(ResultStream::close);
    } finally {
      deliveries.forEach(Delivery::close);
    }
  }

  /** Rows that go from leaf to leaf, with the deliveries to their senders. */
  private record Direct(Delivery rows, Dispatch below) implements Delivery {
    @Override
    public BatchStream reader(int receiver) {
      return rows.reader(receiver);
    }

    @Override
    public OperatorProfile profile() {
      return rows.profile().withMoreInputs(below.profiles());
    }

    @Override
    public void close() {
      try {
        rows.close();
      } finally {
        below.close();
      }
    }
  }
}
