package io.teraleaf.sql.parser;

import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.statement.Statement;

/** Builds LOCK TABLES, UNLOCK TABLES and FLUSH from the parse tree. */
final class LockBuilder {
  private LockBuilder() {}

  static StatementNode statement(SqlParser.LockStatementContext context) {
    return switch (context) {
      case SqlParser.LockTablesContext lock ->
          new StatementNode.LockTablesNode(
              lock.lockedTable().stream()
                  .map(each -> locked(each.tableName(), each.write != null))
                  .toList());
      case SqlParser.FlushContext flush when flush.locks != null && !flush.tableName().isEmpty() ->
          new StatementNode.LockTablesNode(
              flush.tableName().stream().map(name -> locked(name, false)).toList());
      case SqlParser.FlushContext flush ->
          new StatementNode.Complete(new Statement.Flush(flush.locks != null));
      case SqlParser.FlushWorkloadContext _ ->
          new StatementNode.Complete(new Statement.FlushWorkload());
      default -> new StatementNode.Complete(new Statement.UnlockTables());
    };
  }

  private static StatementNode.LockedTable locked(SqlParser.TableNameContext name, boolean write) {
    return new StatementNode.LockedTable(Source.table(name), write);
  }
}
