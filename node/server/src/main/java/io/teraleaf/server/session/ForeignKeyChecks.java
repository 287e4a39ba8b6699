package io.teraleaf.server.session;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.TableName;
import io.teraleaf.sql.text.SqlText;
import java.util.List;

/** What {@code foreign_key_checks} forbids the statements that define tables, while it is on. */
record ForeignKeyChecks(boolean on) {
  static ForeignKeyChecks of(SessionState state) {
    return new ForeignKeyChecks(state.variables.foreignKeyChecks());
  }

  void requireParents(TableSchema child, Catalog catalog) {
    Database database = catalog.requireDatabase(child.database());
    for (ForeignKey key : child.constraints().foreignKeys()) {
      if (on && new Reference(child, key).parentIn(database).isEmpty()) {
        throw Constraints.missingParent(key.parent());
      }
    }
  }

  void allowDrop(List<TableName> names, Catalog catalog) {
    for (TableName name : names) {
      for (Reference reference : referencesTo(name, catalog)) {
        if (!names.contains(new TableName(name.database(), reference.child().catalogName()))) {
          throw new SqlException(
              ErrorCode.DROP_OF_PARENT,
              "Cannot drop table '%s' referenced by a foreign key constraint '%s' on table '%s'."
                  .formatted(name.name(), reference.key().name(), reference.child().name()));
        }
      }
    }
  }

  void allowTruncate(TableName name, Catalog catalog) {
    for (Reference reference : referencesTo(name, catalog)) {
      if (!reference.isToItself()) {
        throw new SqlException(
            ErrorCode.TRUNCATE_OF_PARENT,
            "Cannot truncate a table referenced in a foreign key constraint (%s.%s, CONSTRAINT %s)"
                .formatted(
                    SqlText.quoteName(name.database()),
                    SqlText.quoteName(reference.child().name()),
                    SqlText.quoteName(reference.key().name())));
      }
    }
  }

  private List<Reference> referencesTo(TableName name, Catalog catalog) {
    return catalog
        .table(name.database(), name.name())
        .filter(_ -> on)
        .map(table -> Reference.to(table, catalog.databaseOf(table)))
        .orElse(List.of());
  }
}
