package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parser.UnparsedBodies;
import io.teraleaf.sql.parser.ViewNames;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds CREATE VIEW and ALTER VIEW, and works out the text that the view keeps. */
final class ViewBinder {
  private record Trial(QueryBinder.Bound bound, Views.Draft draft) {
    List<String> names() {
      return bound.columns().stream().map(ResultColumn::name).toList();
    }
  }

  private final BindingContext context;
  private final StatementNode.ViewNode node;
  private final String home;

  ViewBinder(BindingContext context, StatementNode.ViewNode node) {
    this.context = context;
    this.node = node;
    home = context.database(context.writableDatabaseName(node.view().database())).name();
  }

  Statement bind() {
    String name = Identifiers.checkTable(node.view().name());
    try {
      return usable(name);
    } catch (SqlException failure) {
      // Only a new view is kept so, and only where its text needs no other names for its tables.
      if (!isForLackOfFeature(failure)
          || !home.equals(context.currentDatabase())
          || context.session().objects(home).view(name).isPresent()) {
        throw failure;
      }
      List<String> implied =
          UnparsedBodies.headings(node.query(), context.session().sqlMode())
              .orElseThrow(() -> failure);
      List<ColumnSchema> columns =
          columnNames(implied).stream()
              .map(column -> ColumnSchema.of(column, SqlType.varchar(0)))
              .toList();
      return ObjectBinder.keptInSpiteOf(
          failure, put(name, node.query(), columns, !node.columnNames().isEmpty()));
    }
  }

  /** A dump, which names the definer, has no misspelt names: MariaDB or MySQL itself has them. */
  private boolean isForLackOfFeature(SqlException failure) {
    return switch (failure.code()) {
      case NOT_SUPPORTED -> true;
      case UNKNOWN_FUNCTION, UNKNOWN_DATABASE, UNKNOWN_TABLE_IN_SCOPE -> node.definer() != null;
      default -> false;
    };
  }

  private Statement usable(String name) {
    Trial written = trial(node.query(), context.currentDatabase());
    Set<String> unqualified =
        written.draft.written.stream()
            .filter(table -> table.database() == null)
            .map(TableNode::name)
            .collect(Collectors.toSet());
    String query =
        ViewNames.relativeTo(
            home,
            written.draft.stars.applyTo(node.query()),
            context.currentDatabase(),
            unqualified);
    Trial kept = trial(query, home);
    if (!kept.draft.found.equals(written.draft.found)) {
      throw SqlException.notSupported(
          "a view in which a table and a common table expression share a name");
    }
    List<String> names = columnNames(written.names());
    return put(
        name,
        query,
        ResultTables.columns(context, kept.bound.columns(), names),
        !names.equals(kept.names()));
  }

  private Statement put(String name, String query, List<ColumnSchema> columns, boolean renames) {
    Optional<ViewSchema> altered =
        context
            .session()
            .objects(home)
            .view(name)
            .filter(_ -> node.existing() == Statement.Existing.REQUIRED);
    return new Statement.PutView(
        new ViewSchema(
            home,
            name,
            query,
            context.session().sqlMode(),
            columns,
            renames,
            Optional.ofNullable(node.algorithm())
                .or(() -> altered.map(ViewSchema::algorithm))
                .orElse(ViewSchema.Algorithm.UNDEFINED),
            Optional.ofNullable(node.definer())
                .or(() -> altered.map(ViewSchema::definer))
                .orElseGet(context.session()::account),
            Optional.ofNullable(node.security())
                .or(() -> altered.map(ViewSchema::security))
                .orElse(Security.DEFINER),
            node.checkOption()),
        node.existing());
  }

  private Trial trial(String query, @Nullable String database) {
    Views.Draft draft = new Views.Draft(new Statement.TableName(home, node.view().name()));
    return new Trial(context.anewIn(database).views().bindDraft(query, draft), draft);
  }

  private List<String> columnNames(List<String> implied) {
    if (!node.columnNames().isEmpty() && node.columnNames().size() != implied.size()) {
      throw new SqlException(
          ErrorCode.WRONG_COLUMN_NAME_COUNT,
          "In definition of view, SELECT list and column names list have different column counts");
    }
    List<String> names = new ArrayList<>(node.columnNames());
    names.forEach(Identifiers::checkColumn);
    for (int column = names.size(); column < implied.size(); column++) {
      names.add(
          Identifiers.isValid(implied.get(column))
              ? implied.get(column)
              : "Name_exp_" + (column + 1));
    }
    Identifiers.checkDistinct(names);
    return names;
  }
}
