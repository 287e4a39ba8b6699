package io.teraleaf.server.information;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.session.SystemTable;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The system tables that list views and procedures. */
final class ObjectListings {
  private static final String CHARACTER_SET = "utf8mb4";

  private final Aggregator aggregator;

  ObjectListings(Aggregator aggregator) {
    this.aggregator = aggregator;
  }

  Stream<ViewSchema> allViews() {
    return aggregator.catalog().databases().values().stream()
        .flatMap(database -> database.objects().views().values().stream());
  }

  private record Routine(ProcedureSchema procedure, Collation collation) {
    SqlType returns() {
      return Objects.requireNonNullElse(procedure.returns(), SqlType.NULL);
    }
  }

  /** At -1 is the result of a function. */
  private record Parameter(ProcedureSchema procedure, int index) {
    SqlType type() {
      return index < 0 ? requireNonNull(procedure.returns()) : declared().type();
    }

    ProcedureSchema.Parameter declared() {
      return procedure.parameters().get(index);
    }
  }

  private Stream<Routine> allRoutines() {
    return aggregator.catalog().databases().values().stream()
        .flatMap(database ->
            database.objects().procedures().values().stream()
                .map(procedure -> new Routine(procedure, database.collation())));
  }

  SystemTable routines() {
    ListedTable<Routine> table =
        new ListedTable<Routine>("ROUTINES", this::allRoutines)
            .word("SPECIFIC_NAME", each -> each.procedure.name())
            .name("ROUTINE_CATALOG", _ -> ListedTable.CATALOG)
            .name("ROUTINE_SCHEMA", each -> each.procedure.database())
            .word("ROUTINE_NAME", each -> each.procedure.name())
            .word("ROUTINE_TYPE", each -> each.procedure.kind());
    return TypeColumns.add(
            table, Routine::returns, ListedTable.INT_UNSIGNED, ListedTable.INT_UNSIGNED)
        .text(
            "DTD_IDENTIFIER",
            each -> each.procedure.returns() == null ? null : each.returns().toString())
        .word("ROUTINE_BODY", _ -> "SQL")
        .document("ROUTINE_DEFINITION", each -> each.procedure.body())
        .unknownWord("EXTERNAL_NAME")
        .word("EXTERNAL_LANGUAGE", _ -> "SQL")
        .word("PARAMETER_STYLE", _ -> "SQL")
        .word("IS_DETERMINISTIC", each -> each.procedure.traits().deterministic() ? "YES" : "NO")
        .word("SQL_DATA_ACCESS", each -> each.procedure.traits().access().words())
        .unknownWord("SQL_PATH")
        .word("SECURITY_TYPE", each -> each.procedure.traits().security().name())
        .time("CREATED", each -> each.procedure.createdMicros())
        .time("LAST_ALTERED", each -> each.procedure.alteredMicros())
        .text("SQL_MODE", each -> each.procedure.sqlMode().toString())
        .text("ROUTINE_COMMENT", each -> each.procedure.traits().comment())
        .text("DEFINER", each -> each.procedure.definer().toString())
        .word("CHARACTER_SET_CLIENT", _ -> CHARACTER_SET)
        .word("COLLATION_CONNECTION", each -> each.procedure.sqlMode().literalCollation().sqlName())
        .word("DATABASE_COLLATION", each -> each.collation.sqlName());
  }

  SystemTable parameters() {
    ListedTable<Parameter> table =
        new ListedTable<Parameter>(
                "PARAMETERS",
                () ->
                    allRoutines()
                        .flatMap(each ->
                            IntStream.range(
                                    each.procedure.returns() == null ? 0 : -1,
                                    each.procedure.parameters().size())
                                .mapToObj(index -> new Parameter(each.procedure, index))))
            .name("SPECIFIC_CATALOG", _ -> ListedTable.CATALOG)
            .name("SPECIFIC_SCHEMA", each -> each.procedure.database())
            .word("SPECIFIC_NAME", each -> each.procedure.name())
            .size("ORDINAL_POSITION", each -> each.index + 1)
            .word("PARAMETER_MODE", each -> each.index < 0 ? null : each.declared().mode().name())
            .word("PARAMETER_NAME", each -> each.index < 0 ? null : each.declared().name());
    return TypeColumns.add(table, Parameter::type, ListedTable.INT_UNSIGNED, SqlType.BIGINT)
        .text("DTD_IDENTIFIER", each -> each.type().toString())
        .word("ROUTINE_TYPE", each -> each.procedure.kind());
  }

  SystemTable views() {
    return new ListedTable<ViewSchema>("VIEWS", this::allViews)
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
        .name("TABLE_SCHEMA", ViewSchema::database)
        .name("TABLE_NAME", ViewSchema::name)
        .document("VIEW_DEFINITION", ViewSchema::query)
        .word("CHECK_OPTION", view -> view.checkOption().name())
        .word("IS_UPDATABLE", _ -> "NO")
        .text("DEFINER", view -> view.definer().toString())
        .word("SECURITY_TYPE", view -> view.security().name())
        .word("CHARACTER_SET_CLIENT", _ -> CHARACTER_SET)
        .word("COLLATION_CONNECTION", view -> view.syntaxMode().literalCollation().sqlName());
  }
}
