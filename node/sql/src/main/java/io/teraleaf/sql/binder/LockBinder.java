package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.TableUse;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds LOCK TABLES. */
final class LockBinder {
  private final BindingContext context;

  LockBinder(BindingContext context) {
    this.context = context;
  }

  Statement bind(StatementNode.LockTablesNode lock) {
    context.serveOnce();
    List<TableUse> tables = new ArrayList<>();
    for (StatementNode.LockedTable locked : lock.tables()) {
      TableNode name = locked.table();
      Optional<ViewSchema> view = context.views().find(name);
      if (view.isPresent()) {
        for (TableUse use : readBy(name).toList()) {
          context.permissions().toLockThrough(view.get(), use.database());
          tables.add(new TableUse(use.database(), use.table(), locked.write()));
        }
      } else {
        TableSchema table = context.writableTable(name);
        if (!table.isTemporary()) {
          tables.add(new TableUse(table.database(), table.name(), locked.write()));
        }
      }
    }
    return new Statement.LockTables(List.copyOf(tables));
  }

  private Stream<TableUse> readBy(TableNode view) {
    BindingContext own = context.anewIn(context.databaseName(view.database()));
    var all =
        (StatementNode.SelectNode)
            StatementParser.parse("TABLE " + SqlText.quoteName(view.name()), SqlMode.DEFAULT);
    try {
      return TableUse.of(own.finish(new QueryBinder(own).bind(all.query()).plan()));
    } catch (SqlException failure) {
      // A dump locks every view, also one that cannot be read.
      if (failure.code() != ErrorCode.NOT_SUPPORTED) {
        throw failure;
      }
      return Stream.empty();
    }
  }
}
