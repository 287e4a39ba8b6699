package io.teraleaf.execution.query;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.interpreter.Constant;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One statement on one node. Safe for use by many threads. Closing it frees its memory and deletes
 * its spill files.
 */
public final class QueryContext implements AutoCloseable {
  private final NodeResources node;
  private final ExecutionOptions options;
  private final EvaluationContext evaluation;
  private final CompletableFuture<Boolean> cancelled;
  private final SpillSpace space;
  private final NamedRows namedRows;
  private final Workers workers;

  /** Whether cancelling it cancels all that has the same workers. */
  private final boolean isWhole;

  public QueryContext(
      NodeResources node,
      Bindings bindings,
      ExecutionOptions options,
      Warnings warnings,
      MemoryBudget memory) {
    this(node, bindings, options, warnings, memory, null, null);
  }

  private QueryContext(
      NodeResources node,
      Bindings bindings,
      ExecutionOptions options,
      Warnings warnings,
      MemoryBudget memory,
      @Nullable NamedRows namedRows,
      @Nullable Workers workers) {
    this.workers =
        workers == null ? new Workers(node.cores(), memory.effectiveLimitBytes()) : workers;
    isWhole = workers == null;
    this.node = node;
    this.options = options;
    cancelled = new CompletableFuture<>();
    evaluation =
        new EvaluationContext(bindings, warnings, options.compile(), memory, cancelled::isDone);
    space = SpillSpace.ofQuery(node.spillFolder(), memory, cancelled::isDone);
    this.namedRows = namedRows == null ? new NamedRows(space) : namedRows;
  }

  private QueryContext(
      QueryContext statement, EvaluationContext evaluation, CompletableFuture<Boolean> cancelled) {
    node = statement.node;
    options = statement.options;
    this.evaluation = evaluation;
    this.cancelled = cancelled;
    space = statement.space;
    namedRows = statement.namedRows;
    workers = statement.workers;
    isWhole = false;
  }

  /** The same statement, once one more of its subqueries has run. */
  public QueryContext withSubquery(ColumnVector result) {
    Bindings old = bindings();
    List<ColumnVector> results =
        Stream.concat(old.subqueries().stream(), Stream.of(result)).toList();
    return with(
        new Bindings(
            old.parameters(),
            results,
            old.statementMicros(),
            old.timeZone(),
            old.dateOrder(),
            old.mode(),
            old.session()),
        warnings());
  }

  /** The same statement with warnings of its own, for trying values that no row may have. */
  public QueryContext forTrials() {
    return evaluation.shared(
        QueryContext.class, QueryContext.class, () -> with(bindings(), new Warnings()));
  }

  /** The same statement, for a part of its work that may also be cancelled alone. */
  public QueryContext forPart() {
    QueryContext part = new QueryContext(this, evaluation, new CompletableFuture<>());
    onCancel(part::cancel);
    return part;
  }

  /**
   * For one of many runs of a part of the plan, which leaves nothing behind in this context. The
   * caller passes a cancellation on to it, and closes it.
   *
   * @param moreParameters these are numbered after the statement's own
   */
  public QueryContext forRun(List<Value> moreParameters, NamedRows rows) {
    return new QueryContext(
        node,
        bindings().withMore(moreParameters),
        options,
        warnings(),
        memoryFor("a subquery"),
        rows,
        workers);
  }

  public NamedRows namedRows() {
    return namedRows;
  }

  private QueryContext with(Bindings bindings, Warnings warnings) {
    return new QueryContext(
        this,
        new EvaluationContext(bindings, warnings, options.compile(), memory(), cancelled::isDone),
        cancelled);
  }

  public Bindings bindings() {
    return evaluation.bindings();
  }

  public ExecutionOptions options() {
    return options;
  }

  public Warnings warnings() {
    return evaluation.warnings();
  }

  public MemoryBudget memory() {
    return evaluation.memory();
  }

  /** A budget for one operator's state, limited only by the query's. */
  public MemoryBudget memoryFor(String owner) {
    return memory().child(owner, Long.MAX_VALUE);
  }

  /** As {@link #memoryFor(String)}, and counted in the operator's profile. */
  public MemoryBudget memoryFor(String owner, OperatorStats stats) {
    return (options.profile() ? stats.memoryWithin(memory()) : memory())
        .child(owner, Long.MAX_VALUE);
  }

  /** A budget and spill files for one operator's state. */
  public SpillSpace spaceFor(String owner, OperatorStats stats) {
    return space.child(memoryFor(owner, stats), stats);
  }

  public Workers workers() {
    return workers;
  }

  public Kernels kernels() {
    return options.simd() ? Kernels.best() : Kernels.scalar();
  }

  public Recorder newRecorder() {
    return new Recorder(options.profile(), kernels().name());
  }

  /** An evaluator for one thread. */
  public Evaluator prepare(Expression expression) {
    return node.engine().prepare(expression, evaluation);
  }

  public Value constant(Expression expression) {
    return node.engine().constant(expression, evaluation);
  }

  /** The value of a constant, unless computing it fails or warns. */
  public Optional<Value> peek(Expression constant) {
    return Constant.peek(constant, evaluation);
  }

  public void cancel() {
    if (isWhole) {
      workers.hurry();
    }
    cancelled.complete(true);
  }

  /** Runs the action when the statement is cancelled, or now if it has been. */
  public void onCancel(Runnable action) {
    var _ = cancelled.thenRun(action);
  }

  public boolean isCancelled() {
    return cancelled.isDone();
  }

  public void checkCancelled() {
    if (isCancelled()) {
      throw SqlException.interrupted();
    }
  }

  @Override
  public void close() {
    space.close();
  }
}
