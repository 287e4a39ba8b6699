package io.teraleaf.cluster.catalog;

import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A foreign key, with the table that has it. */
public record Reference(TableSchema child, ForeignKey key) {
  /** The foreign keys that refer to a table, its own included. */
  public static List<Reference> to(TableSchema parent, Database database) {
    List<Reference> found = new ArrayList<>();
    for (TableSchema child : database.tables().values()) {
      for (ForeignKey key : child.constraints().foreignKeys()) {
        Reference reference = new Reference(child, key);
        if (reference.isToItself()
            ? child.id() == parent.id()
            : key.parent().equals(parent.catalogName()) && !isStandIn(child, database)) {
          found.add(reference);
        }
      }
    }
    return found;
  }

  /** The other tables that a table refers to, as far as they exist. */
  public static List<TableSchema> parentsOf(TableSchema child, Database database) {
    return child.constraints().foreignKeys().stream()
        .map(key -> new Reference(child, key))
        .filter(reference -> !reference.isToItself())
        .flatMap(reference -> reference.parentIn(database).stream())
        .distinct()
        .toList();
  }

  /** Whether a table is being filled to take the place of another, whose keys still count. */
  static boolean isStandIn(TableSchema table, Database database) {
    return table.isTemporary() && database.tables().containsKey(table.name());
  }

  public boolean isToItself() {
    return key.parent().equals(child.name());
  }

  public Optional<TableSchema> parentIn(Database database) {
    return Optional.ofNullable(isToItself() ? child : database.tables().get(key.parent()));
  }

  public List<Integer> childColumns() {
    return child.indexesOf(key.columns());
  }
}
