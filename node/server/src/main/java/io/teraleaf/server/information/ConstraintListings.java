package io.teraleaf.server.information;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.User;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system tables that list unique keys, foreign keys and checks. */
final class ConstraintListings {
  private record Constraint(TableSchema table, String name, String type, boolean enforced) {}

  /** A column of a unique key, or of the foreign key {@code reference}. */
  private record Usage(
      TableSchema table, String name, String column, int place, @Nullable ForeignKey reference) {
    <T> @Nullable T ofReference(Function<ForeignKey, T> property) {
      return reference == null ? null : property.apply(reference);
    }
  }

  private record Reference(TableSchema table, ForeignKey key) {}

  private record Check(TableSchema table, CheckConstraint check) {}

  private final Aggregator aggregator;
  private final Supplier<Stream<TableSchema>> tables;

  ConstraintListings(Aggregator aggregator, Supplier<Stream<TableSchema>> tables) {
    this.aggregator = aggregator;
    this.tables = tables;
  }

  SystemTable tableConstraints() {
    return new ListedTable<Constraint>("TABLE_CONSTRAINTS", tables, ConstraintListings::constraints)
        .name("CONSTRAINT_CATALOG", _ -> ListedTable.CATALOG)
        .name("CONSTRAINT_SCHEMA", each -> each.table.database())
        .word("CONSTRAINT_NAME", Constraint::name)
        .name("TABLE_SCHEMA", each -> each.table.database())
        .name("TABLE_NAME", each -> each.table.name())
        .word("CONSTRAINT_TYPE", Constraint::type)
        .word("ENFORCED", each -> each.enforced ? "YES" : "NO");
  }

  SystemTable keyColumnUsage() {
    return new ListedTable<Usage>("KEY_COLUMN_USAGE", tables, ConstraintListings::usages)
        .name("CONSTRAINT_CATALOG", _ -> ListedTable.CATALOG)
        .name("CONSTRAINT_SCHEMA", each -> each.table.database())
        .word("CONSTRAINT_NAME", Usage::name)
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
        .name("TABLE_SCHEMA", each -> each.table.database())
        .name("TABLE_NAME", each -> each.table.name())
        .word("COLUMN_NAME", Usage::column)
        .ordinal("ORDINAL_POSITION", each -> each.place + 1)
        .ordinal("POSITION_IN_UNIQUE_CONSTRAINT", each -> each.ofReference(_ -> each.place + 1))
        .name("REFERENCED_TABLE_SCHEMA", each -> each.ofReference(_ -> each.table.database()))
        .name("REFERENCED_TABLE_NAME", each -> each.ofReference(ForeignKey::parent))
        .word(
            "REFERENCED_COLUMN_NAME",
            each -> each.ofReference(key -> key.parentColumns().get(each.place)));
  }

  SystemTable referentialConstraints() {
    return new ListedTable<Reference>(
            "REFERENTIAL_CONSTRAINTS",
            tables,
            table -> foreignKeys(table).map(key -> new Reference(table, key)))
        .name("CONSTRAINT_CATALOG", _ -> ListedTable.CATALOG)
        .name("CONSTRAINT_SCHEMA", each -> each.table.database())
        .word("CONSTRAINT_NAME", each -> each.key.name())
        .name("UNIQUE_CONSTRAINT_CATALOG", _ -> ListedTable.CATALOG)
        .name("UNIQUE_CONSTRAINT_SCHEMA", each -> each.table.database())
        .word("UNIQUE_CONSTRAINT_NAME", this::parentKey)
        .word("MATCH_OPTION", _ -> "NONE")
        .word("UPDATE_RULE", each -> each.key.onUpdate().sql())
        .word("DELETE_RULE", each -> each.key.onDelete().sql())
        .name("TABLE_NAME", each -> each.table.name())
        .name("REFERENCED_TABLE_NAME", each -> each.key.parent());
  }

  /** Its rows name no table, so they cannot be hidden from the user afterwards. */
  SystemTable checkConstraints(User user) {
    return new ListedTable<Check>(
            "CHECK_CONSTRAINTS",
            () ->
                tables
                    .get()
                    .filter(table ->
                        user.has(Need.anyOn(Level.ofTable(table.database(), table.name())))),
            table -> table.constraints().checks().stream().map(check -> new Check(table, check)))
        .name("CONSTRAINT_CATALOG", _ -> ListedTable.CATALOG)
        .name("CONSTRAINT_SCHEMA", each -> each.table.database())
        .word("CONSTRAINT_NAME", each -> each.check.name())
        .document("CHECK_CLAUSE", each -> each.check.condition().text());
  }

  private @Nullable String parentKey(Reference reference) {
    return aggregator
        .catalog()
        .table(reference.table.database(), reference.key.parent())
        .flatMap(reference.key::keyOf)
        .map(IndexSchema::name)
        .orElse(null);
  }

  private static Stream<Constraint> constraints(TableSchema table) {
    return Stream.of(
            uniqueKeys(table)
                .map(index ->
                    new Constraint(
                        table,
                        index.name(),
                        index.kind() == IndexSchema.Kind.PRIMARY ? "PRIMARY KEY" : "UNIQUE",
                        true)),
            foreignKeys(table).map(key -> new Constraint(table, key.name(), "FOREIGN KEY", true)),
            table.constraints().checks().stream()
                .map(check -> new Constraint(table, check.name(), "CHECK", check.enforced())))
        .flatMap(constraints -> constraints);
  }

  private static Stream<Usage> usages(TableSchema table) {
    return Stream.concat(
        uniqueKeys(table).flatMap(index -> usages(table, index.name(), index.columns(), null)),
        foreignKeys(table)
            .flatMap(key -> usages(table, key.name(), table.indexesOf(key.columns()), key)));
  }

  private static Stream<Usage> usages(
      TableSchema table, String name, List<Integer> columns, @Nullable ForeignKey reference) {
    return IntStream.range(0, columns.size())
        .boxed()
        .flatMap(place ->
            Stream.ofNullable(TableKeys.columnName(table.columns().get(columns.get(place))))
                .map(column -> new Usage(table, name, column, place, reference)));
  }

  private static Stream<IndexSchema> uniqueKeys(TableSchema table) {
    return TableKeys.ready(table).stream().filter(IndexSchema::isUnique);
  }

  private static Stream<ForeignKey> foreignKeys(TableSchema table) {
    return table.constraints().readyForeignKeys().stream();
  }
}
