package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.describe.TableKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The keys that an ALTER TABLE leaves. An index that must be built anew has the id 0. */
final class KeyChanges {
  private final BindingContext context;
  private final TableSchema table;
  private final List<Alteration> actions;

  /** Those that are not dropped, with the positions that their columns had. */
  private final List<IndexSchema> kept;

  KeyChanges(BindingContext context, TableSchema table, List<Alteration> actions) {
    this.context = context;
    this.table = table;
    this.actions = actions;
    kept = new ArrayList<>(TableKeys.ready(table));
    for (Alteration action : actions) {
      if (action instanceof Alteration.DropKey(String name)
          && !kept.removeIf(index -> index.name().equalsIgnoreCase(name))) {
        throw new SqlException(
            ErrorCode.CANNOT_DROP_KEY, "Can't DROP '" + name + "'; check that column/key exists");
      }
    }
    rename();
    for (Alteration action : actions) {
      if (action instanceof Alteration.HideKey(String name, boolean invisible)) {
        IndexSchema index = named(kept, name);
        kept.set(kept.indexOf(index), index.withInvisible(invisible));
      }
    }
  }

  private IndexSchema named(List<IndexSchema> indexes, String name) {
    return indexes.stream()
        .filter(each -> each.name().equalsIgnoreCase(name))
        .filter(kept::contains)
        .findAny()
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.UNKNOWN_KEY,
                "Key '" + name + "' doesn't exist in table '" + table.name() + "'"));
  }

  private void rename() {
    List<IndexSchema> before = List.copyOf(kept);
    for (Alteration action : actions) {
      if (action instanceof Alteration.RenameKey(String name, String newName)) {
        IndexSchema index = named(before, Identifiers.checkIndex(name));
        kept.set(kept.indexOf(index), index.withName(Identifiers.checkIndex(newName)));
      }
    }
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (IndexSchema index : kept) {
      if (!names.add(index.name())) {
        throw new SqlException(
            ErrorCode.DUPLICATE_KEY_NAME, "Duplicate key name '" + index.name() + "'");
      }
    }
  }

  /** The names that the columns of the primary key will have. */
  List<String> primaryNames() {
    List<String> names = new ArrayList<>();
    added(KeyNode.Kind.PRIMARY)
        .forEach(key -> key.parts().forEach(part -> names.add(part.column())));
    kept.stream()
        .filter(index -> index.kind() == IndexSchema.Kind.PRIMARY)
        .flatMap(index -> index.columns().stream())
        .forEach(column -> newNameOf(table.columns().get(column).name()).ifPresent(names::add));
    return names;
  }

  private Optional<String> newNameOf(String column) {
    for (Alteration action : actions) {
      if (action instanceof Alteration.DropColumn(String name) && name.equalsIgnoreCase(column)) {
        return Optional.empty();
      }
      if (action instanceof Alteration.RenameColumn rename
          && rename.name().equalsIgnoreCase(column)) {
        return Optional.of(rename.newName());
      }
      if (action instanceof Alteration.ChangeColumn change
          && change.name().equalsIgnoreCase(column)) {
        return Optional.of(change.column().name());
      }
    }
    return Optional.of(column);
  }

  /**
   * The table with these columns and its new keys. A dropped column leaves the keys that had it.
   */
  Succession applyTo(List<ColumnSchema> declared, List<Integer> declaredOrigins) {
    KeyColumns keyColumns =
        new KeyColumns(context, table.withColumns(declared, List.of(), List.of(), List.of()));
    kept.replaceAll(index -> keyColumns.withoutIdlePrefixes(table, index, declaredOrigins));
    List<Integer> origins = keyColumns.carryOver(table, kept, declaredOrigins);
    List<KeyNode> added =
        keyColumns.resolve(
            added(KeyNode.Kind.values()).toList(),
            kept.stream().map(index -> written(index, declared, declaredOrigins)).toList());
    List<ColumnSchema> columns = keyColumns.columns();
    origins.addAll(Collections.nCopies(columns.size() - origins.size(), ColumnChanges.ADDED));
    TableSchema unindexed =
        table.withColumns(
            columns,
            remaining(table.shardKey(), origins),
            table.sortKey().stream()
                .filter(key -> origins.contains(key.column()))
                .map(key -> new SortColumn(origins.indexOf(key.column()), key.descending()))
                .toList(),
            List.of());
    List<IndexSchema> indexes = new ArrayList<>();
    for (IndexSchema index : kept) {
      List<Integer> parts = remaining(index.columns(), origins);
      if (!parts.isEmpty()) {
        indexes.add(
            index
                .withId(parts.size() == index.columns().size() ? index.id() : 0)
                .withColumns(parts)
                .withTarget(
                    new PartialIndexBinder(context).carryOver(index, table, unindexed, origins),
                    index.builder()));
      }
    }
    return new Succession(
        table,
        new KeyBinder(context, unindexed.withIndexes(indexes)).withMoreKeys(added),
        List.copyOf(origins));
  }

  /** An index's name, with those of its first columns by which it can find any row. */
  private static KeyNode written(
      IndexSchema index, List<ColumnSchema> columns, List<Integer> origins) {
    return KeyNode.of(
        KeyNode.Kind.PLAIN,
        index.name(),
        index.columns().stream()
            .takeWhile(column -> index.condition() == null && origins.contains(column))
            .map(column -> KeyNode.Part.of(columns.get(origins.indexOf(column)).name()))
            .toList());
  }

  /**
   * For rows that are written anew: a shard or sort key that was the primary key, as each is by
   * default, is the new one.
   */
  TableSchema followingPrimaryKey(TableSchema altered) {
    List<Integer> before = TableKeys.primaryColumns(table);
    List<Integer> after = TableKeys.primaryColumns(altered);
    if (added(KeyNode.Kind.PRIMARY).findAny().isEmpty()) {
      return altered;
    }
    boolean shards =
        !table.options().reference()
            && table.shardKey().equals(before)
            && added(KeyNode.Kind.SHARD).findAny().isEmpty();
    boolean sorts =
        table.sortKey().equals(SortColumn.allAscending(before))
            && added(KeyNode.Kind.SORT).findAny().isEmpty();
    return altered.withColumns(
        altered.columns(),
        shards ? after : altered.shardKey(),
        sorts ? SortColumn.allAscending(after) : altered.sortKey(),
        altered.indexes());
  }

  private Stream<KeyNode> added(KeyNode.Kind... kinds) {
    return actions.stream()
        .flatMap(action ->
            action instanceof Alteration.AddKey(KeyNode key) ? Stream.of(key) : Stream.empty())
        .filter(key -> List.of(kinds).contains(key.kind()));
  }

  private static List<Integer> remaining(List<Integer> columns, List<Integer> origins) {
    return columns.stream().filter(origins::contains).map(origins::indexOf).toList();
  }
}
