package io.teraleaf.server.information;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.session.SystemTable;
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
        .word("COLLATION_CONNECTION", _ -> Collation.DEFAULT.sqlName());
  }
}
