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
            : key.parent().equals(parent.catalogName())) {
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

  /** The same key in a later version of the database, where its parent may have other names. */
  public Reference in(Database database) {
    TableSchema newest = database.tables().get(child.catalogName());
    if (newest != null && newest.id() == child.id()) {
      for (ForeignKey other : newest.constraints().foreignKeys()) {
        if (other.name().equals(key.name()) && !other.validating()) {
          return new Reference(newest, other);
        }
      }
    }
    throw Catalog.changed(child);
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
