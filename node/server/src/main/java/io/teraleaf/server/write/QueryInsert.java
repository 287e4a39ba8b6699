package io.teraleaf.server.write;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.load.BatchPipeline;
import io.teraleaf.execution.load.DerivedColumns;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.execution.load.TableColumns;
import io.teraleaf.execution.load.WriteThreads;
import io.teraleaf.sql.statement.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** INSERT ... SELECT: streams the query's rows through conversion into the table. */
final class QueryInsert {
  private record Converter(TableColumns columns, DerivedColumns derived) {}

  private final Statement.Insert insert;
  private final StrictEvaluator.Engine engine;
  private final WriteThreads threads;
  private final WriteContext context;

  private final TableSink sink;

  QueryInsert(
      Statement.Insert insert,
      StrictEvaluator.Engine engine,
      WriteThreads threads,
      WriteContext context,
      TableSink sink) {
    this.engine = engine;
    this.insert = insert;
    this.threads = threads;
    this.context = context;
    this.sink = sink;
  }

  void run(List<SqlType> types, Supplier<BatchStream> query) {
    newColumns().checkDefaults(insert.columns(), sink.notes());

    long rows = 0;
    try (var pipeline = new BatchPipeline<>(threads, this::newConverter, sink);
        BatchStream source = query.get()) {
      for (Batch next = source.next(); next != null; next = source.next()) {
        context.failOnWarning();
        Batch batch = next;
        long rowsBefore = rows;
        pipeline.submit(
            batch.sizeBytes(), converter -> convert(converter, types, batch, rowsBefore));
        rows += batch.size();
      }
      pipeline.finish();
    }
    // A leaf may send its warnings only with the end of its rows.
    context.failOnWarning();
  }

  private TableColumns newColumns() {
    return new TableColumns(insert.table(), context.query().bindings());
  }

  private Converter newConverter() {
    return new Converter(
        newColumns(), new DerivedColumns(insert.table(), engine, context.evaluation()));
  }

  private Batch convert(Converter converter, List<SqlType> types, Batch batch, long rowsBefore) {
    try {
      return TableColumns.convertInRowOrder(
          batch.size(), rows -> assign(converter, types, batch.slice(0, rows), rowsBefore));
    } catch (RejectedValue rejected) {
      throw rejected.toSqlException(rowsBefore + rejected.row() + 1);
    }
  }

  private Batch assign(Converter converter, List<SqlType> types, Batch batch, long rowsBefore) {
    TableColumns columns = converter.columns;
    IntFunction<String> place = row -> "row " + (rowsBefore + row + 1);
    Map<Integer, ColumnVector> stored = new HashMap<>();
    for (int i = 0; i < types.size(); i++) {
      int column = insert.columns().get(i);
      stored.put(
          column, columns.assign(column, types.get(i), batch.column(i), sink.notes(), place));
    }
    return converter.derived.fill(
        columns.complete(stored, batch.size()), stored.keySet(), Map.of(), sink.notes(), place);
  }
}
