package io.teraleaf.execution;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.compiler.ExpressionEngine;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.operator.Operators;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.Cores;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.NodeResources;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.execution.scan.ScanCounts;
import io.teraleaf.execution.scan.ScanPool;
import io.teraleaf.execution.spill.SpillFolder;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's engine for plans. Safe for use by many threads. */
public final class Executor implements AutoCloseable {
  private final NodeResources resources;
  private final ScanPool pool = new ScanPool();
  private final MemoryBudget memory;

  /** All of the node's queries together are charged to {@code memory}. */
  public Executor(int scanThreads, MemoryBudget memory, SpillFolder spillFolder) {
    resources = new NodeResources(new ExpressionEngine(), new Cores(scanThreads), spillFolder);
    this.memory = memory;
  }

  /** The width of the kernels that scans use on this machine, or 0 if they are scalar. */
  public static int vectorBits() {
    return Kernels.best().vectorBits();
  }

  public QueryContext newContext(Bindings bindings, ExecutionOptions options, Warnings warnings) {
    return new QueryContext(
        resources,
        bindings,
        options,
        warnings,
        memory.child("one query (query_memory_limit)", options.memoryLimitBytes()));
  }

  /** Runs the subqueries now, and gives the stream of the query itself. */
  public ResultStream run(Query query, QueryContext start, Leaves leaves) {
    List<OperatorProfile> profiles = new ArrayList<>();
    QueryContext context = runSubqueries(query.subqueries(), start, leaves, profiles);
    ResultStream rows = Operators.forQuery(query.root(), context, leaves);
    return profiles.isEmpty() ? rows : new WithSubqueries(rows, profiles);
  }

  private static ColumnVector collect(
      Query.Subquery subquery, ResultStream rows, QueryContext context) {
    VectorBuilder values = new VectorBuilder(subquery.plan().types().getFirst().layout(), 1);
    // The values are needed until the statement ends, and closing its context frees them.
    MemoryBudget memory = context.memoryFor("a subquery");
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      values.appendAll(batch.column(0));
      memory.resize(values.retainedBytes());
    }
    return values.build();
  }

  /** Runs subqueries, and gives the context in which expressions find their results. */
  public QueryContext runSubqueries(
      List<Query.Subquery> subqueries, QueryContext start, Leaves leaves) {
    return runSubqueries(subqueries, start, leaves, new ArrayList<>());
  }

  private static QueryContext runSubqueries(
      List<Query.Subquery> subqueries,
      QueryContext start,
      Leaves leaves,
      List<OperatorProfile> profiles) {
    QueryContext context = start;
    for (Query.Subquery subquery : subqueries) {
      try (ResultStream rows = Operators.forQuery(subquery.plan(), context, leaves)) {
        context = context.withSubquery(collect(subquery, rows, context));
        if (context.options().profile()) {
          String number = String.valueOf(profiles.size() + 1);
          profiles.add(new OperatorStats().toProfile("Subquery", number, List.of(rows.profile())));
        }
      }
    }
    return context;
  }

  /**
   * The work is done as batches are pulled. Closing the result closes the inputs.
   *
   * @param inputs the rows that the fragment receives, by number
   */
  public ResultStream runFragment(
      Plan fragment, List<BatchStream> inputs, QueryContext context, TableSource tables) {
    return Operators.forFragment(fragment, inputs, context, tables, pool);
  }

  public ScanCounts scanCounts() {
    return pool.counts();
  }

  public long compiledExpressions() {
    return resources.engine().compiledCount();
  }

  public SpillFolder spillFolder() {
    return resources.spillFolder();
  }

  @Override
  public void close() {
    resources.cores().close();
  }

  private record WithSubqueries(ResultStream rows, List<OperatorProfile> subqueries)
      implements ResultStream {
    @Override
    public @Nullable Batch next() {
      return rows.next();
    }

    @Override
    public OperatorProfile profile() {
      return rows.profile().withMoreInputs(subqueries);
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
