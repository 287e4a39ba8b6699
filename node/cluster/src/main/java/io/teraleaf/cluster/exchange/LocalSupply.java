package io.teraleaf.cluster.exchange;

import io.teraleaf.execution.exchange.Feed;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Offers the rows of a fragment that runs in this process. */
public final class LocalSupply implements Supply {
  private final Exchanges exchanges;
  private final Feed feed;
  private final List<Source> sources;

  /** {@code start} runs the exchange's input in the context that it is given. */
  public LocalSupply(
      Exchanges exchanges,
      Plan.Exchange exchange,
      Function<QueryContext, ResultStream> start,
      Routing routing,
      QueryContext context) {
    this.exchanges = exchanges;
    QueryContext part = context.forPart();
    feed = new Feed(exchange, start.apply(part), routing, part);
    sources =
        IntStream.range(0, routing.receivers())
            .mapToObj(feed::reader)
            .map(exchanges::offer)
            .toList();
  }

  @Override
  public List<Source> sources() {
    return sources;
  }

  @Override
  public void stop() {}

  @Override
  public OperatorProfile finish() {
    RuntimeException failure = feed.failure();
    sources.forEach(exchanges::withdraw);
    feed.close();
    if (failure != null) {
      throw failure;
    }
    return feed.profile();
  }
}
