package io.teraleaf.server.metrics;

import io.teraleaf.sql.statement.AccountStatement;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import java.util.Locale;

/** The values of the {@code kind} label. */
public enum StatementKind {
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  LOAD,
  DDL,
  OPTIMIZE,
  BACKUP,
  RESTORE,
  TRANSACTION,
  OTHER,
  /** The text could not be parsed or bound. */
  INVALID;

  private final String label = name().toLowerCase(Locale.ROOT);

  public static StatementKind of(Statement statement) {
    return switch (statement) {
      case Statement.Select _,
          Statement.Procedural(ProgramStatement.SelectInto _),
          Statement.Procedural(ProgramStatement.SelectAssigning _) ->
          SELECT;
      case Statement.Insert _ -> INSERT;
      case Statement.Update _ -> UPDATE;
      case Statement.Delete _ -> DELETE;
      case Statement.ChangeSeveral several -> of(several.changes().getFirst());
      case Statement.LoadData _ -> LOAD;
      case Statement.CreateDatabase _,
          Statement.AlterDatabase _,
          Statement.SetDatabaseCollation _,
          Statement.DropDatabase _,
          Statement.CreateTable _,
          Statement.ReplaceTable _,
          Statement.DropTables _,
          Statement.AlterTables _,
          Statement.DefineObject _,
          Statement.AboutAccounts(AccountStatement.Change _),
          Statement.CreateIndex _,
          Statement.AlterIndex _,
          Statement.BuildIndex _,
          Statement.DropIndex _,
          Statement.Truncate _ ->
          DDL;
      case Statement.Optimize _, Statement.Analyze _ -> OPTIMIZE;
      case Statement.Backup _ -> BACKUP;
      case Statement.Restore _ -> RESTORE;
      case Statement.Begin _,
          Statement.Commit _,
          Statement.Rollback _,
          Statement.Savepoint _,
          Statement.RollbackToSavepoint _,
          Statement.ReleaseSavepoint _ ->
          TRANSACTION;
      case Statement.Warned warned -> of(warned.statement());
      case Statement.Profile(Statement profiled) -> of(profiled);
      default -> OTHER;
    };
  }

  String label() {
    return label;
  }
}
