package io.teraleaf.server.write;

import io.teraleaf.execution.load.Loader;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.execution.load.WriteThreads;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.LocalFiles;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.Statement;

/** Runs a node's INSERT and LOAD DATA statements, always in strict mode. */
public final class Writes {
  private final StrictEvaluator.Engine engine;
  private final WriteThreads threads;
  private final Loader loader;

  public Writes(StrictEvaluator.Engine engine, int threadCount) {
    this.engine = engine;
    threads = new WriteThreads(threadCount);
    loader = new Loader(engine, threads);
  }

  public Completion insert(Statement.Insert insert, WriteContext context) {
    long rows =
        switch (insert.source()) {
          case InsertSource.Rows values -> new ValuesInsert(insert, engine, context).run(values);
          case InsertSource.FromQuery(Query query) ->
              new QueryInsert(insert, threads, context).run(query);
        };
    if (rows == 1 && insert.source() instanceof InsertSource.Rows) {
      return new Completion(1, "");
    }
    return new Completion(
        rows, "Records: " + rows + "  Duplicates: 0  Warnings: " + warningCount(context));
  }

  public Completion load(Statement.LoadData load, LocalFiles files, WriteContext context) {
    long rows =
        loader.load(load, files.open(load.fileName()), context.evaluation(), context.sink());
    return new Completion(
        rows, "Records: " + rows + "  Deleted: 0  Skipped: 0  Warnings: " + warningCount(context));
  }

  private static long warningCount(WriteContext context) {
    return context.evaluation().warnings().count();
  }
}
