package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.User;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Collate;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.ExpressionNode.Operation;
import io.teraleaf.sql.ast.Listing;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.SystemListing;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.describe.ObjectText;
import io.teraleaf.sql.describe.SchemaText;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.describe.TextTable;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a SHOW as a query over the rows that it lists. */
final class ShowBinder {
  private record Listed(List<ResultColumn> columns, List<List<Value>> rows) {
    static Listed of(TextTable table) {
      return new Listed(
          IntStream.range(0, table.headings().size())
              .mapToObj(index -> ResultColumn.of(table.headings().get(index), table.type(index)))
              .toList(),
          table.rows());
    }

    static Listed of(List<String> headings, Stream<List<String>> rows) {
      return of(TextTable.of(headings, rows));
    }

    /** SHOW writes the heading of a column such as IN_SYNC as In_sync. */
    static Listed of(SystemTable table, Predicate<List<Value>> wanted) {
      return new Listed(
          table.schema().columns().stream()
              .map(column ->
                  ResultColumn.of(
                      column.name().charAt(0) + column.name().substring(1).toLowerCase(Locale.ROOT),
                      column.type()))
              .toList(),
          table.rows().stream().filter(wanted).toList());
    }
  }

  private final BindingContext context;

  ShowBinder(BindingContext context) {
    this.context = context;
  }

  QueryBinder.Bound bind(StatementNode.ShowNode show) {
    context.serveOnce();
    Listed listed = list(show.listing(), show.like() == null ? "" : " (" + show.like() + ")");
    List<SqlType> types = listed.columns().stream().map(ResultColumn::type).toList();
    ExpressionNode filter =
        show.like() == null
            ? show.where()
            : like(
                show.listing(),
                show.listing() instanceof Listing.OfSystemTable system
                    ? system.kind().matchedHeading()
                    : listed.columns().getFirst().name(),
                show.like());
    QueryNode query =
        new QueryNode(
            false,
            List.of(new QueryNode.AllColumns(null)),
            null,
            filter,
            List.of(),
            false,
            null,
            List.of(),
            List.of(),
            null,
            List.of());
    return new QueryBinder(context, null, false)
        .bind(
            query,
            Relation.ofResult(
                BindingContext.constantRows(types, listed.rows()), listed.columns(), "", null));
  }

  private static ExpressionNode like(Listing listing, String heading, String pattern) {
    ExpressionNode name = new ColumnName(null, null, heading);
    boolean exactCase =
        listing instanceof Listing.Databases
            || listing instanceof Listing.Tables
            || (listing instanceof Listing.OfSystemTable system
                && system.kind() == SystemListing.TABLE_STATUS);
    return new Operation(
        "like",
        List.of(
            exactCase ? new Collate(name, Collation.UTF8MB4_BIN) : name,
            Constant.fixed(Literals.of(pattern))));
  }

  private Listed list(Listing listing, String patternNote) {
    SessionView session = context.session();
    return switch (listing) {
      case Listing.Databases _ ->
          Listed.of(
              List.of("Database" + patternNote),
              Stream.concat(
                      Stream.of(SystemTable.DATABASE),
                      session.databaseNames().stream().filter(session.user()::seesDatabase))
                  .sorted()
                  .map(List::of));
      case Listing.Tables tables -> {
        String database = context.database(tables.database()).name();
        String heading = "Tables_in_" + database + patternNote;
        SortedMap<String, String> types = new TreeMap<>();
        if (SystemTable.isDatabase(database)) {
          session.systemTables().forEach(table -> types.put(table.schema().name(), "SYSTEM VIEW"));
        } else {
          session.tableNames(database).forEach(name -> types.put(name, "BASE TABLE"));
          session.objects(database).views().keySet().forEach(name -> types.put(name, "VIEW"));
          User user = session.user();
          types.keySet().removeIf(name -> !user.has(Need.anyOn(Level.ofTable(database, name))));
        }
        yield tables.full()
            ? Listed.of(
                List.of(heading, "Table_type"),
                types.entrySet().stream().map(each -> List.of(each.getKey(), each.getValue())))
            : Listed.of(List.of(heading), types.keySet().stream().map(List::of));
      }
      case Listing.Columns columns ->
          Listed.of(
              new SchemaText(context.zone())
                  .describe(context.tableOrView(columns.table()), columns.full()));
      case Listing.Indexes(TableNode name) ->
          Listed.of(TableKeys.describe(context.tableOrView(name)));
      case Listing.Nodes(String table) -> Listed.of(context.systemTable(table), _ -> true);
      case Listing.Partitions(String database) -> partitions(database);
      case Listing.ProcedureDefinition(TableNode name) ->
          procedureDefinition(ProcedureBinder.find(context, name));
      case Listing.OfSystemTable(SystemListing kind, String database) -> projection(kind, database);
      case Listing.ViewDefinition(TableNode name) -> viewDefinition(name);
      case Listing.TableDefinition(TableNode name) when context.views().find(name).isPresent() ->
          viewDefinition(name);
      case Listing.TableDefinition(TableNode name) -> {
        TableSchema table = withNextId(context.table(name));
        yield Listed.of(
            List.of("Table", "Create Table"),
            Stream.of(
                List.of(
                    table.name(),
                    SqlText.requoted(
                        new SchemaText(context.zone()).createTable(table), session.sqlMode()))));
      }
      case Listing.DatabaseDefinition(String name, boolean ifNotExists) ->
          Listed.of(
              List.of("Database", "Create Database"),
              Stream.of(
                  List.of(
                      name,
                      SqlText.requoted(
                          SchemaText.createDatabase(context.database(name), ifNotExists),
                          session.sqlMode()))));
      case Listing.Variables(boolean global) -> variables(session.variables(global));
      case Listing.Status(boolean global) -> variables(session.status(global));
    };
  }

  /** So that a restored dump does not give out the ids of deleted rows again. */
  private TableSchema withNextId(TableSchema table) {
    return table.withOptions(
        table.options().withFirstAutoIncrement(context.session().nextAutoIncrement(table)));
  }

  private Listed viewDefinition(TableNode name) {
    ViewSchema view =
        context
            .views()
            .find(name)
            .orElseThrow(
                () -> SqlException.wrongKind(context.table(name).database(), name.name(), "VIEW"));
    return Listed.of(
        List.of("View", "Create View", "character_set_client", "collation_connection"),
        Stream.of(
            List.of(
                view.name(),
                SqlText.requoted(ObjectText.createView(view), context.session().sqlMode()),
                "utf8mb4",
                view.syntaxMode().literalCollation().sqlName())));
  }

  private Listed procedureDefinition(ProcedureSchema procedure) {
    boolean shown = context.session().user().seesBodyOf(procedure);
    String kind = procedure.returns() == null ? "Procedure" : "Function";
    return Listed.of(
        new TextTable(
            List.of(
                kind,
                "sql_mode",
                "Create " + kind,
                "character_set_client",
                "collation_connection",
                "Database Collation"),
            List.of(
                List.of(
                    Value.of(procedure.name()),
                    Value.of(procedure.sqlMode().toString()),
                    shown ? Value.of(ObjectText.createProcedure(procedure)) : Value.NULL,
                    Value.of("utf8mb4"),
                    Value.of(procedure.sqlMode().literalCollation().sqlName()),
                    Value.of(context.database(procedure.database()).collation().sqlName())))));
  }

  private Listed projection(SystemListing kind, @Nullable String givenDatabase) {
    String databaseColumn = kind.databaseColumn();
    String database = databaseColumn == null ? null : context.database(givenDatabase).name();
    SystemTable table = context.systemTable(kind.table()).about(database, null);
    TableSchema schema = table.schema();
    List<ResultColumn> columns = new ArrayList<>();
    List<Integer> sources = new ArrayList<>();
    for (SystemListing.Heading heading : kind.headings()) {
      sources.add(schema.indexOf(heading.source()).orElseThrow());
      columns.add(ResultColumn.of(heading.name(), schema.columns().get(sources.getLast()).type()));
    }
    Stream<List<Value>> rows = table.rows().stream();
    if (kind == SystemListing.FUNCTIONS || kind == SystemListing.PROCEDURES) {
      int position = schema.indexOf("ROUTINE_TYPE").orElseThrow();
      Value wanted = Value.of(kind == SystemListing.FUNCTIONS ? "FUNCTION" : "PROCEDURE");
      rows = rows.filter(row -> row.get(position).equals(wanted));
    }
    if (databaseColumn != null && database != null) {
      int position = schema.indexOf(databaseColumn).orElseThrow();
      rows = rows.filter(row -> row.get(position).equals(Value.of(database)));
    }
    return new Listed(
        columns,
        rows.map(row -> sources.stream().map(source -> shown(schema, row, source)).toList())
            .toList());
  }

  private Value shown(TableSchema table, List<Value> row, int column) {
    return table.columns().get(column).type().kind() == TypeKind.TIMESTAMP
            && row.get(column) instanceof Value.OfLong(long micros)
        ? Value.of(Temporals.fromUtc(micros, context.zone()))
        : row.get(column);
  }

  private Listed partitions(@Nullable String database) {
    Value wanted = database == null ? null : Value.of(context.database(database).name());
    return Listed.of(
        context.systemTable(SystemTable.PARTITIONS),
        row -> wanted == null || row.getFirst().equals(wanted));
  }

  private static Listed variables(Map<String, String> values) {
    return Listed.of(
        List.of("Variable_name", "Value"),
        values.entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(entry -> List.of(entry.getKey(), entry.getValue())));
  }
}
