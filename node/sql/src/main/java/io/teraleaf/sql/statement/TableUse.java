package io.teraleaf.sql.statement;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does with a table that others can see, as far as table locks care.
 *
 * @param table null for all of the database's
 * @param writes whether it changes the rows or the definition
 */
public record TableUse(String database, @Nullable String table, boolean writes) {
  /** Without what foreign keys make of it, and what its procedures do. */
  public static List<TableUse> of(Statement statement) {
    return uses(statement).toList();
  }

  private static Stream<TableUse> uses(Statement statement) {
    return switch (statement) {
      case Statement.Select select -> of(select.query());
      case Statement.Insert insert -> Stream.concat(written(insert.table()), of(insert.source()));
      case Statement.LoadData load -> written(load.table());
      case Statement.Change change -> Stream.concat(written(change.table()), of(change.rows()));
      case Statement.ChangeSeveral several ->
          Stream.concat(
              several.changes().stream().flatMap(change -> written(change.table())),
              of(several.rows()));
      case Statement.Warned warned -> uses(warned.statement());
      case Statement.Profile(Statement profiled) -> uses(profiled);
      case Statement.SetVariables set -> of(set.values());
      case Statement.Procedural(ProgramStatement program) -> of(program);
      case Statement.CreateTable create -> of(create);
      case Statement.ReplaceTable replace -> of(replace.create());
      case Statement.DropTables drop when !drop.onlyTemporary() ->
          drop.tables().stream().map(TableUse::written);
      case Statement.DropDatabase drop -> Stream.of(new TableUse(drop.name(), null, true));
      case Statement.AlterTables alter ->
          alter.tables().stream().flatMap(change -> written(change.table()));
      case Statement.Truncate(TableSchema table) -> written(table);
      case Statement.CreateIndex create -> written(create.table());
      case Statement.DropIndex drop -> written(drop.table());
      case Statement.AlterIndex alter -> written(alter.table());
      default -> Stream.empty();
    };
  }

  private static Stream<TableUse> of(Statement.CreateTable create) {
    return Stream.concat(
        create.temporary() ? Stream.empty() : written(create.table()),
        create.filling() == null ? Stream.empty() : of(create.filling().rows()));
  }

  private static Stream<TableUse> of(ProgramStatement statement) {
    return switch (statement) {
      case ProgramStatement.Call call -> of(call.arguments());
      case ProgramStatement.Do(Query values) -> of(values);
      case ProgramStatement.SelectInto into -> uses(into.select());
      case ProgramStatement.SelectAssigning assigning ->
          Stream.concat(uses(assigning.start()), uses(assigning.select()));
      default -> Stream.empty();
    };
  }

  private static Stream<TableUse> of(InsertSource source) {
    return switch (source) {
      case InsertSource.FromQuery(Query query) -> of(query);
      case InsertSource.Rows rows -> of(new Query(Plans.ONE_ROW, rows.subqueries()));
    };
  }

  public static Stream<TableUse> of(Query query) {
    return Stream.concat(
            Stream.of(query.root()), query.subqueries().stream().map(Query.Subquery::plan))
        .flatMap(TableUse::of);
  }

  private static Stream<TableUse> of(Plan root) {
    List<TableUse> uses = new ArrayList<>();
    var _ =
        Plans.contains(
            root,
            plan -> {
              if (plan instanceof Plan.Scan scan) {
                use(scan.table(), false).forEach(uses::add);
              } else if (plan instanceof Plan.Lock lock) {
                lock.tables().stream().flatMap(each -> written(each.table())).forEach(uses::add);
              }
              return false;
            });
    return uses.stream();
  }

  private static TableUse written(Statement.TableName table) {
    return new TableUse(table.database(), table.name(), true);
  }

  private static Stream<TableUse> written(TableSchema table) {
    return use(table, true);
  }

  private static Stream<TableUse> use(TableSchema table, boolean writes) {
    return table.isTemporary()
        ? Stream.empty()
        : Stream.of(new TableUse(table.database(), table.name(), writes));
  }
}
