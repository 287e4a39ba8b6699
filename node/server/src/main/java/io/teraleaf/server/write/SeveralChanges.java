package io.teraleaf.server.write;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * One try of an UPDATE or a DELETE of several tables. The join runs once and to its end, and then
 * the tables are changed in turn.
 */
final class SeveralChanges implements AutoCloseable {
  private final Statement.ChangeSeveral statement;
  private final WriteContext context;

  /**
   * The rows for each change. Deletes from one table share theirs, so that a row goes only once.
   */
  private final List<RowSpool> spools = new ArrayList<>();

  SeveralChanges(Statement.ChangeSeveral statement, SpoolFolder folder, WriteContext context) {
    this.statement = statement;
    this.context = context;
    for (Statement.Change change : statement.changes()) {
      int first = firstOfTable(change);
      spools.add(
          change instanceof Statement.Delete && first < spools.size()
              ? spools.get(first)
              : folder.newSpool(context.query().memory()));
    }
  }

  private int firstOfTable(Statement.Change change) {
    return statement.changes().stream()
        .map(each -> each.table().id())
        .toList()
        .indexOf(change.table().id());
  }

  /** The context has the results of the statement's subqueries. */
  Written run(BiFunction<Statement.Change, WriteContext, Written> writer) {
    distribute();
    long changed = 0;
    long matched = 0;
    for (int index = 0; index < spools.size(); index++) {
      RowSpool spool = spools.get(index);
      if (spools.indexOf(spool) == index) {
        Completion part =
            writer.apply(statement.changes().get(index), context.reading(spool)).completion();
        changed += part.affectedRows();
        matched += part.foundRows();
      }
    }
    return new Written(
        statement.changes().getFirst() instanceof Statement.Update
            ? RowUpdate.completion(matched, changed, context.warnings())
            : new Completion(changed, ""),
        0);
  }

  private void distribute() {
    try (MemoryBudget memory = context.query().memoryFor("the ids of changed rows");
        BatchStream rows = context.start(new Query(statement.rows().root(), List.of()))) {
      List<SeenRows> seen =
          Stream.generate(() -> new SeenRows(memory)).limit(spools.size()).toList();
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        context.query().checkCancelled();
        int column = 0;
        for (int index = 0; index < spools.size(); index++) {
          int width = statement.changes().get(index).rows().root().types().size();
          Batch part =
              seen.get(index)
                  .keepNew(
                      new Batch(batch.columns().subList(column, column + width), batch.size()));
          column += width;
          if (part.size() > 0) {
            requireNoOtherAlias(index, part, seen);
            spools.get(index).add(part);
          }
        }
      }
    }
  }

  /** Each alias would make its own new version of the row. */
  private void requireNoOtherAlias(int index, Batch rows, List<SeenRows> seen) {
    List<Statement.Change> changes = statement.changes();
    for (int other = 0; other < changes.size(); other++) {
      if (other != index
          && changes.get(other) instanceof Statement.Update update
          && update.table().id() == changes.get(index).table().id()
          && seen.get(other).hasAny(rows.columns().getLast())) {
        throw SqlException.notSupported("updating one row under two aliases");
      }
    }
  }

  @Override
  public void close() {
    spools.forEach(RowSpool::close);
  }
}
