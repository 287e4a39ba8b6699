package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.exchange.FetchedRows;
import io.teraleaf.cluster.exchange.Source;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.Delivery;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An exchange whose rows go from leaf to leaf. Its senders cannot be started again elsewhere, so an
 * outage is left with the transaction for the statement to be tried again.
 */
final class DirectDelivery implements Delivery {
  private record Part(LeafTarget target, List<BatchStream> inputs, Member member, Supply supply) {}

  private final Exchanges exchanges;
  private final List<Part> parts = new ArrayList<>();
  private final List<List<Source>> sources = new ArrayList<>();
  private final Map<Part, SqlException> failures = new LinkedHashMap<>();
  private final ReentrantLock finishing = new ReentrantLock();
  private final boolean profiled;
  private final OperatorProfile unread;
  private volatile @Nullable OperatorProfile profile;
  private boolean finished;

  DirectDelivery(
      Exchanges exchanges,
      Plan.Exchange exchange,
      List<Leaves.Sender> senders,
      Routing routing,
      QueryContext context) {
    this.exchanges = exchanges;
    profiled = context.options().profile();
    unread = new OperatorStats().toProfile(PlanText.name(exchange), "", List.of());
    try {
      for (Leaves.Sender sender : senders) {
        start((LeafTarget) sender.target(), sender.inputs(), exchange, routing, context);
      }
      for (Part part : parts) {
        try {
          sources.add(part.supply.sources());
        } catch (SqlException e) {
          throw blame(part.target, part.member, part.inputs, e);
        }
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void start(
      LeafTarget target,
      List<BatchStream> inputs,
      Plan.Exchange exchange,
      Routing routing,
      QueryContext context) {
    Member member = null;
    try {
      member = target.transaction().routes().contact(target.leaf());
      // Only now is it certain that this epoch and this contact have the transaction's own rows.
      target.transaction().requireIntactIfWriting();
      Supply supply = member.leaf().supply(exchange, inputs, target.read(), routing, context);
      parts.add(new Part(target, inputs, member, supply));
    } catch (SqlException e) {
      throw blame(target, member, inputs, e);
    }
  }

  private static SqlException blame(
      LeafTarget target, @Nullable Member member, List<BatchStream> inputs, SqlException failure) {
    Outage outage = target.requireOutage(failure, member, inputs);
    target.transaction().outages().note(outage);
    return outage.error();
  }

  @Override
  public BatchStream reader(int receiver) {
    return exchanges.fetch(
        sources.stream().map(each -> each.get(receiver)).toList(), this::checkSenders);
  }

  private void checkSenders() {
    close();
    failures.forEach((part, failure) -> {
      // One that was only interrupted may have lost its own senders.
      if (failure.code() != ErrorCode.INTERRUPTED) {
        throw blame(part.target, part.member, part.inputs, failure);
      }
    });
    failures.keySet().forEach(part -> FetchedRows.checkSenders(part.inputs));
  }

  @Override
  public OperatorProfile profile() {
    return Objects.requireNonNullElse(profile, unread);
  }

  /** A receiver that missed rows has failed itself, so a sender's failure is only kept here. */
  @Override
  public void close() {
    finishing.lock();
    try {
      if (!finished) {
        finished = true;
        parts.forEach(part -> part.supply.stop());
        profile = parts.stream().flatMap(this::finish).reduce(OperatorProfile::plus).orElse(null);
      }
    } finally {
      finishing.unlock();
    }
  }

  private Stream<OperatorProfile> finish(Part part) {
    try {
      OperatorProfile own = part.supply.finish();
      return Stream.of(profiled ? own.onLeaf(part.member.entry().address().toString()) : own);
    } catch (RuntimeException e) {
      if (e instanceof SqlException failure) {
        failures.put(part, failure);
      }
      return Stream.empty();
    }
  }
}
