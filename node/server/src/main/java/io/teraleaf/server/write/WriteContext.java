package io.teraleaf.server.write;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.sql.plan.Query;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What a write needs from its session, which also undoes the statement if the write fails.
 *
 * @param evaluation its warnings are the statement's, shared with the queries
 * @param queries starts a query in the statement's snapshot; the write closes the stream
 * @param sink takes rows of the table, from several threads at once
 */
public record WriteContext(
    EvaluationContext evaluation, Function<Query, BatchStream> queries, Consumer<Batch> sink) {}
