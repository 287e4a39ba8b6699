package io.teraleaf.execution.operator;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.optimizer.Estimates;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a join, which may be read ahead to learn whether it is the smaller one. */
final class JoinSide implements BatchStream {
  /** Starting again repeats the joins within, and each of those may start its own sides again. */
  private static final int MAX_REPEATED_JOINS = 2;

  private final Plan plan;
  private final Operators operators;
  private final QueryContext context;
  private final List<KeyFilter> filters = new ArrayList<>();
  private Operator operator;
  private @Nullable MemoryBudget memory;
  private @Nullable BatchBuilder held;
  private @Nullable BatchStream replay;
  private boolean started;
  private boolean ended;

  JoinSide(Plan plan, Operators operators, QueryContext context) {
    this.plan = plan;
    this.operators = operators;
    this.context = context;
    operator = operators.build(plan);
  }

  /** Has no effect once rows have been read. */
  void filterBy(KeyFilter filter) {
    if (!started) {
      filters.add(filter);
      operator.filterBy(filter);
    }
  }

  double expectedRows() {
    double rows = operators.estimates().rows(plan);
    for (KeyFilter filter : filters) {
      rows = Math.min(rows, (double) Estimates.ROWS_PER_KEY * filter.values().size());
    }
    return Math.max(rows, heldRows());
  }

  /** Reads ahead until it holds more than this many rows. Tells whether the input ended first. */
  boolean endsWithin(double rows) {
    started = true;
    if (held == null || memory == null) {
      held = new BatchBuilder(plan.types(), 0);
      memory = context.memoryFor("a join");
    }
    while (!ended && held.size() <= rows) {
      Batch batch = operator.next();
      if (batch == null) {
        ended = true;
      } else {
        held.append(batch);
        memory.resize(held.retainedBytes());
      }
    }
    return ended;
  }

  int heldRows() {
    return held == null ? 0 : held.size();
  }

  /** The rows that were read ahead. */
  Batch rows() {
    return requireNonNull(held).build();
  }

  /** Forgets what was read if that is cheap, since only a fresh scan takes filters and threads. */
  void startAgain() {
    if (Plans.joinCount(plan) > MAX_REPEATED_JOINS
        || Plans.contains(
            plan, part -> part instanceof Plan.Receive || part instanceof Plan.Gather)) {
      return;
    }
    close();
    started = false;
    operator = operators.build(plan);
    filters.forEach(operator::filterBy);
  }

  @Override
  public @Nullable Batch next() {
    started = true;
    if (held != null) {
      if (replay == null) {
        Batch rows = held.build();
        replay = BatchStream.inRanges(rows.size(), rows::slice);
      }
      Batch batch = replay.next();
      if (batch != null) {
        return batch;
      }
      dropHeld();
    }
    return operator.next();
  }

  /** Whether {@link Operator#drain} of {@link #operator} would give all of its rows. */
  boolean isFresh() {
    return !started;
  }

  Operator operator() {
    return operator;
  }

  private void dropHeld() {
    held = null;
    replay = null;
    if (memory != null) {
      memory.close();
    }
  }

  @Override
  public void close() {
    started = true;
    dropHeld();
    operator.close();
  }
}
