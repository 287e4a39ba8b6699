package io.teraleaf.server.write;

import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.load.Loader;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.execution.load.WriteThreads;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.LocalFiles;
import io.teraleaf.sql.expression.DateOrdering;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a node's statements that write rows. */
public final class Writes {
  private final StrictEvaluator.Engine engine;
  private final WriteThreads threads;
  private final Loader loader;
  private final Sequences sequences;
  private final SpoolFolder spools;

  public Writes(
      StrictEvaluator.Engine engine, int threadCount, Sequences sequences, SpoolFolder spools) {

    this.engine =
        (expression, context) ->
            engine.apply(
                DateOrdering.forRows(context.bindings().mode()).rewrite(expression), context);
    this.sequences = sequences;
    this.spools = spools;
    threads = new WriteThreads(threadCount);
    loader = new Loader(this.engine, threads);
  }

  public Written insert(Statement.Insert insert, WriteContext context) {
    return settled(context, references -> insert(insert, references, context));
  }

  private Written insert(Statement.Insert insert, References references, WriteContext start) {
    return switch (insert.source()) {
      case InsertSource.Rows values -> {
        WriteContext context = start.after(values.subqueries());
        TableSink sink = sinkFor(insert.table(), insert.onDuplicate(), references, context);
        sink.expect(values.rowCount());
        new ValuesInsert(insert, engine, context.evaluation(), sink).run(values);
        yield sink.finish(values.rowCount() == 1 ? _ -> "" : Tally::ofInsert);
      }
      case InsertSource.FromQuery(Query query) -> {
        boolean assigns = insert.onDuplicate() instanceof OnDuplicate.Update;
        WriteContext context = assigns ? start.after(query.subqueries()) : start;
        TableSink sink = sinkFor(insert.table(), insert.onDuplicate(), references, context);
        new QueryInsert(insert, engine, threads, context, sink)
            .run(query.root().types(), () -> source(assigns ? rootOf(query) : query, context));
        yield sink.finish(Tally::ofInsert);
      }
    };
  }

  public Written load(Statement.LoadData load, LocalFiles files, WriteContext context) {
    return settled(
        context,
        references -> {
          TableSink sink = sinkFor(load.table(), load.onDuplicate(), references, context);
          loader.load(load, files.open(load.fileName()), context.evaluation(), sink);
          return sink.finish(Tally::ofLoad);
        });
  }

  public Written change(Statement.ChangeSeveral several, WriteContext start) {
    try (SeveralChanges changes =
        new SeveralChanges(several, spools, start.after(several.rows().subqueries()))) {
      return settled(
          start, references -> changes.run((each, context) -> change(each, references, context)));
    }
  }

  public Written change(Statement.Change change, WriteContext context) {
    return settled(context, references -> change(change, references, context));
  }

  /** Runs a statement, and then sees to the foreign keys that it has touched. */
  private Written settled(WriteContext context, Function<References, Written> statement) {
    try (References references = new References(context, engine, spools)) {
      Written written = statement.apply(references);
      references.settle();
      return written;
    }
  }

  private Written change(Statement.Change change, References references, WriteContext context) {
    return switch (change) {
      case Statement.Update update -> update(update, references, context);
      case Statement.Delete delete -> delete(delete, references, context);
    };
  }

  private Written update(Statement.Update update, References references, WriteContext start) {
    TableSchema table = start.scope().writing(update.table());
    WriteContext context = start.after(update.rows().subqueries());
    RowAssigner assigner =
        new RowAssigner(table, update.assignments(), engine, context.evaluation());
    GeneratedIds ids = assigner.assigns(Sequences.columnOf(table)) ? idsOf(table, context) : null;
    RowRules rules = new RowRules(table, update.ignore(), references, engine, context);
    RowUpdate rows = new RowUpdate(table, assigner, rules, update.ignore(), ids, spools, context);
    return new Written(rows.run(rootOf(update.rows()), update.joined()), 0);
  }

  private Written delete(Statement.Delete delete, References references, WriteContext context) {
    TableSchema table = context.scope().writing(delete.table());
    long count =
        RowsToChange.forEach(
            table,
            delete.rows(),
            delete.joined(),
            context,
            (rows, rowIds) -> {
              context.failOnWarning();
              references.deleting(table, delete.columns(), rows);
              context.scope().delete(table, rowIds, delete.columns(), rows);
            });
    context.failOnWarning();
    return new Written(new Completion(count, ""), 0);
  }

  /** Reads a locking query to its end, so that nothing has been sent if it must be tried again. */
  public BatchStream readAhead(BatchStream rows, MemoryBudget memory) {
    try (rows) {
      return spool(rows, memory);
    }
  }

  /** Reads rows to their end and keeps them, in a file if they are many. */
  public BatchStream spool(BatchStream rows, MemoryBudget memory) {
    RowSpool spool = spools.newSpool(memory);
    try {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        spool.add(batch);
      }
      return spool;
    } catch (RuntimeException | Error e) {
      spool.close();
      throw e;
    }
  }

  /** Taking a lock beside an upsert would see the failure of a batch that is about to be redone. */
  private BatchStream source(Query query, WriteContext context) {
    BatchStream rows = context.start(query);
    return query.locksRows() ? readAhead(rows, context.query().memory()) : rows;
  }

  private TableSink sinkFor(
      TableSchema planned, OnDuplicate onDuplicate, References references, WriteContext context) {
    TableSchema table = context.scope().writing(planned);
    GeneratedIds ids = idsOf(table, context);
    boolean ignoring = Upsert.ignores(onDuplicate);
    RowRules rules = new RowRules(table, ignoring, references, engine, context);
    boolean mayNotInsert =
        (!(onDuplicate instanceof OnDuplicate.Fail) && KeyedRows.hasUniqueKey(table))
            || (ignoring && rules.limitsNewRows());
    return new TableSink(
        table,
        ids,
        mayNotInsert ? new Upsert(table, onDuplicate, ids, rules, engine, context) : null,
        rules,
        context);
  }

  private @Nullable GeneratedIds idsOf(TableSchema table, WriteContext context) {
    int column = Sequences.columnOf(table);
    return column < 0
        ? null
        : new GeneratedIds(
            sequences.of(table),
            table,
            column,
            !context.mode().has(SqlMode.Flag.NO_AUTO_VALUE_ON_ZERO),
            context.chosenId());
  }

  /** The query, for a context in which its subqueries have run. */
  private static Query rootOf(Query query) {
    return query.subqueries().isEmpty() ? query : new Query(query.root(), List.of());
  }
}
