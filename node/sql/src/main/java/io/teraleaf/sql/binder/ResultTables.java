package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.session.SessionView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The columns that a query's result has as a view or as a new table. */
final class ResultTables {
  private ResultTables() {}

  /** One that repeats a stored column keeps its default and its comment. */
  static List<ColumnSchema> columns(
      BindingContext context, List<ResultColumn> results, List<String> names) {
    List<ColumnSchema> columns = new ArrayList<>();
    for (ResultColumn result : results) {
      Optional<ColumnSchema> stored =
          Optional.ofNullable(result.origin())
              .flatMap(origin -> storedColumn(context.session(), origin))
              .filter(column -> column.type().equals(result.type()));
      columns.add(
          new ColumnSchema(
              names.get(columns.size()),
              result.type().kind() == TypeKind.NULL
                  ? SqlType.string(TypeKind.VARCHAR, 0, Collation.BINARY)
                  : result.type(),
              result.nullable(),
              stored
                  .map(ColumnSchema::defaultValue)
                  .filter(ResultTables::standsAlone)
                  .orElseGet(ColumnDefault.None::new),
              false,
              false,
              stored.map(ColumnSchema::comment).orElse(""),
              stored.filter(ColumnSchema::stampedOnUpdate).isPresent(),
              ColumnSchema.Visibility.VISIBLE));
    }
    return List.copyOf(columns);
  }

  private static boolean standsAlone(ColumnDefault value) {
    return value instanceof ColumnDefault.Computed(StoredExpression computed)
        ? computed.columns().isEmpty()
        : !(value instanceof ColumnDefault.Generated);
  }

  /** The type itself, unless it is a string that is longer than a column of its kind can be. */
  static SqlType storable(SqlType type) {
    if (type.collation() == Collation.EXACT_LITERAL) {
      return storable(type.withCollation(Collation.UTF8MB4_BIN));
    }
    return type.isPlainString()
            && type.kind() != TypeKind.TEXT
            && type.length() > SqlType.MAX_VARCHAR_LENGTH
        ? SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, type.collation())
        : type;
  }

  static Optional<ColumnSchema> storedColumn(SessionView session, ResultColumn.Origin origin) {
    return session
        .temporaryTable(origin.database(), origin.table())
        .or(() -> session.table(origin.database(), origin.table()))
        .or(() -> session.objects(origin.database()).view(origin.table()).map(ViewSchema::asTable))
        .flatMap(table ->
            table.columns().stream()
                .filter(column -> column.name().equals(origin.column()))
                .findAny());
  }
}
