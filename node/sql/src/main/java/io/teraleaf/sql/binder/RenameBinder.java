package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.Statement.TableName;
import io.teraleaf.sql.statement.TableChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Binds one RENAME TABLE: follows its pairs in order, to the name that each table ends up with. */
final class RenameBinder {
  private final BindingContext context;

  /** By the name that it has so far, the name that each renamed table or view had at first. */
  private final Map<TableName, TableName> origins = new LinkedHashMap<>();

  RenameBinder(BindingContext context) {
    this.context = context;
  }

  static TableName nameOf(BindingContext context, TableNode table) {
    return new TableName(
        context.database(context.writableDatabaseName(table.database())).name(),
        Identifiers.checkTable(table.name()));
  }

  Statement bind(StatementNode.RenameTablesNode rename) {
    for (StatementNode.Renaming pair : rename.renamings()) {
      TableName from = nameOf(context, pair.from());
      TableName to = nameOf(context, pair.to());
      if (!exists(from)) {
        throw new SqlException(
            ErrorCode.NO_SUCH_TABLE,
            "Table '" + from.database() + "." + from.name() + "' doesn't exist");
      }
      if (exists(to)) {
        throw new SqlException(ErrorCode.TABLE_EXISTS, "Table '" + to.name() + "' already exists");
      }
      origins.put(to, Objects.requireNonNullElse(origins.remove(from), from));
    }
    List<TableChange> tables = new ArrayList<>();
    Map<TableName, String> views = new LinkedHashMap<>();
    origins.forEach((to, from) -> {
      if (context.views().find(node(from)).isEmpty()) {
        List<Alteration> renaming = List.of(new Alteration.RenameTable(node(to)));
        tables.add(new AlterationBinder(context, context.table(node(from)), renaming).change());
      } else if (from.database().equals(to.database())) {
        views.put(from, to.name());
      } else {
        throw new SqlException(
            ErrorCode.VIEW_CANNOT_MOVE,
            "Changing schema from '%s' to '%s' is not allowed."
                .formatted(from.database(), to.database()));
      }
    });
    return new Statement.AlterTables(tables, views);
  }

  private boolean exists(TableName name) {
    if (origins.containsKey(name) || origins.containsValue(name)) {
      return origins.containsKey(name);
    }
    SessionView session = context.session();
    return session.temporaryTable(name.database(), name.name()).isPresent()
        || session.table(name.database(), name.name()).isPresent()
        || session.objects(name.database()).view(name.name()).isPresent();
  }

  private static TableNode node(TableName name) {
    return new TableNode(name.database(), name.name());
  }
}
