package io.teraleaf.server.write;

import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Query;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one try of a write needs from its session, which also undoes the try if it fails.
 *
 * @param query its warnings are the statement's
 * @param queries starts a query in the statement's snapshot; the write closes the stream
 * @param keepsForeignKeys the value of {@code foreign_key_checks}
 */
public record WriteContext(
    StatementScope scope,
    QueryContext query,
    BiFunction<Query, QueryContext, BatchStream> queries,
    boolean keepsForeignKeys,
    @Nullable ChosenId chosenId) {
  SqlMode mode() {
    return query.bindings().mode();
  }

  /** In strict mode, fails if the statement's expressions have warned so far. */
  void failOnWarning() {
    StrictEvaluator.failOnWarning(warnings(), mode());
  }

  EvaluationContext evaluation() {
    return new EvaluationContext(
        query.bindings(),
        query.warnings(),
        query.options().compile(),
        query.memory(),
        query::isCancelled);
  }

  Warnings warnings() {
    return query.warnings();
  }

  BatchStream start(Query plan) {
    return queries.apply(plan, query);
  }

  /** A context in which the one query that is started gives these rows. */
  WriteContext reading(BatchStream rows) {
    return new WriteContext(scope, query, (_, _) -> rows, keepsForeignKeys, chosenId);
  }

  /** Runs subqueries, and gives the context in which expressions find their results. */
  WriteContext after(List<Query.Subquery> subqueries) {
    return subqueries.isEmpty()
        ? this
        : new WriteContext(
            scope, scope.runSubqueries(subqueries, query), queries, keepsForeignKeys, chosenId);
  }
}
