package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.KeyNode.Kind;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks and names the keys of one table. */
final class KeyBinder {
  private static final int MAX_COMMENT_LENGTH = 1024;

  private final BindingContext context;
  private final TableSchema table;
  private final List<IndexSchema> indexes;

  /** The names that an unnamed key avoids: those of the indexes so far, and the shard key's. */
  private final Set<String> takenNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  KeyBinder(BindingContext context, TableSchema table) {
    this.context = context;
    this.table = table;
    indexes = new ArrayList<>(table.indexes());
    takenNames.add(IndexSchema.PRIMARY_NAME);
    indexes.forEach(index -> takenNames.add(index.name()));
    if (!table.shardKey().isEmpty() && !table.shardKey().equals(TableKeys.primaryColumns(table))) {
      takenNames.add(columnName(table.shardKey().getFirst()));
    }
  }

  /** The new table, which had no keys, with these. */
  TableSchema withKeys(List<KeyNode> keys) {
    for (KeyNode key : keys) {
      switch (key.kind()) {
        case PRIMARY, UNIQUE, PLAIN -> add(key);
        case SHARD -> {
          if (key.name() != null) {
            takenNames.add(key.name());
          } else if (!key.parts().isEmpty()) {
            takenNames.add(freeName(columns(key).getFirst()));
          }
        }
        case SORT -> {}
      }
    }
    List<Integer> primary = only(Kind.PRIMARY, keys).map(this::columns).orElse(List.of());
    return new TableSchema(
        0,
        0,
        table.database(),
        table.name(),
        table.columns(),
        shardKey(only(Kind.SHARD, keys).map(this::columns).orElse(null), primary),
        only(Kind.SORT, keys).map(this::sortKey).orElseGet(() -> SortColumn.allAscending(primary)),
        TableKeys.inOrder(table, indexes),
        table.options(),
        table.comment());
  }

  /** The table that an ALTER TABLE has drafted, with the keys that it adds. */
  TableSchema withMoreKeys(List<KeyNode> keys) {
    for (IndexSchema index : indexes) {
      index.columns().forEach(this::requireKeyable);
    }
    table.shardKey().forEach(this::requireKeyable);
    table.sortKey().forEach(key -> requireKeyable(key.column()));
    keys.stream().filter(KeyNode::isIndex).forEach(this::add);
    return table.withColumns(
        table.columns(),
        only(Kind.SHARD, keys)
            .map(key -> shardKey(columns(key), List.of()))
            .orElse(table.shardKey()),
        only(Kind.SORT, keys).map(this::sortKey).orElse(table.sortKey()),
        TableKeys.inOrder(table, indexes));
  }

  /** An index for a table that exists. */
  IndexSchema newIndex(KeyNode key) {
    if (!key.isIndex()) {
      throw SqlException.notSupported("CREATE INDEX for a SORT KEY");
    }
    key.parts().forEach(part -> KeyColumns.requireDeclared(table, part.column()));
    return add(key);
  }

  IndexSchema droppedIndex(String name) {
    IndexSchema index =
        named(name)
            .orElseThrow(() ->
                new SqlException(
                    ErrorCode.CANNOT_DROP_KEY,
                    "Can't DROP '" + name + "'; check that column/key exists"));
    indexes.remove(index);
    checkAutoIncrement(table.withIndexes(indexes), TableKeys.numbersWithinGroups(table));
    return index;
  }

  private IndexSchema add(KeyNode key) {
    if (key.parts().size() > IndexSchema.MAX_COLUMNS) {
      throw new SqlException(
          ErrorCode.TOO_MANY_KEY_PARTS,
          "Too many key parts specified; max " + IndexSchema.MAX_COLUMNS + " parts allowed");
    }
    if (indexes.size() == IndexSchema.MAX_PER_TABLE) {
      throw new SqlException(
          ErrorCode.TOO_MANY_KEYS,
          "Too many keys specified; max " + IndexSchema.MAX_PER_TABLE + " keys allowed");
    }
    List<Integer> columns = columns(key);
    String name = name(key, columns.getFirst());
    Identifiers.checkComment(
        key.comment(),
        MAX_COMMENT_LENGTH,
        ErrorCode.INDEX_COMMENT_TOO_LONG,
        "index '" + name + "'");
    IndexSchema.Kind kind = IndexSchema.Kind.valueOf(key.kind().name());
    IndexSchema index =
        new IndexSchema(
            0,
            name,
            kind,
            key.hash(),
            columns,
            IndexSchema.State.READY,
            key.comment(),
            key.condition() == null
                ? null
                : new PartialIndexBinder(context).condition(table, kind, key.condition()),
            IndexSchema.Builder.BACKGROUND,
            false,
            key.invisible());
    indexes.add(index);
    takenNames.add(name);
    return index;
  }

  private String name(KeyNode key, int firstColumn) {
    if (key.kind() == Kind.PRIMARY) {
      if (named(IndexSchema.PRIMARY_NAME).isPresent()) {
        throw new SqlException(ErrorCode.MULTIPLE_PRIMARY_KEYS, "Multiple primary key defined");
      }
      if (key.invisible()) {
        throw invisiblePrimaryKey();
      }
      return IndexSchema.PRIMARY_NAME;
    }
    if (key.name() == null) {
      return freeName(firstColumn);
    }
    if (named(Identifiers.checkIndex(key.name())).isPresent()) {
      throw new SqlException(
          ErrorCode.DUPLICATE_KEY_NAME, "Duplicate key name '" + key.name() + "'");
    }
    return key.name();
  }

  /** The column's name, or else that with the first free suffix of _2, _3 and so on. */
  private String freeName(int column) {
    String name =
        Objects.requireNonNullElse(
            TableKeys.columnName(table.columns().get(column)), "functional_index");
    String stem = SqlText.excerpt(name, 0, name.length(), TableSchema.MAX_NAME_LENGTH - 3);
    for (int suffix = 2; takenNames.contains(name); suffix++) {
      name = stem + "_" + suffix;
    }
    return name;
  }

  private Optional<IndexSchema> named(String name) {
    return indexes.stream().filter(index -> index.name().equalsIgnoreCase(name)).findAny();
  }

  private String columnName(int column) {
    return table.columns().get(column).name();
  }

  private List<Integer> columns(KeyNode key) {
    Identifiers.checkDistinct(key.parts().stream().map(KeyNode.Part::column).toList());
    return key.parts().stream().map(this::column).toList();
  }

  private int column(KeyNode.Part part) {
    int column = table.indexOf(part.column()).orElseThrow(() -> unknownColumn(part.column()));
    requireKeyable(column);
    if (part.prefix() > 0 && !table.columns().get(column).type().isPlainString()) {
      throw new SqlException(
          ErrorCode.BAD_KEY_PREFIX, "Incorrect prefix key; '" + part.column() + "' isn't a string");
    }
    return column;
  }

  private void requireKeyable(int column) {
    if (table.columns().get(column).type().isJson()) {
      throw new SqlException(
          ErrorCode.JSON_IN_KEY,
          "JSON column '" + columnName(column) + "' cannot be part of a key");
    }
  }

  private static Optional<KeyNode> only(Kind kind, List<KeyNode> keys) {
    return keys.stream()
        .filter(key -> key.kind() == kind)
        .reduce((_, _) -> {
          throw new SqlException(
              ErrorCode.DUPLICATE_KEY_NAME, "A table can have only one " + kind + " KEY");
        });
  }

  private List<Integer> shardKey(@Nullable List<Integer> written, List<Integer> primary) {
    if (!table.options().reference()) {
      return written == null ? primary : written;
    }
    if (written != null) {
      throw new SqlException(
          ErrorCode.BAD_TABLE_OPTION, "A reference table cannot have a SHARD KEY");
    }
    return List.of();
  }

  private List<SortColumn> sortKey(KeyNode key) {
    List<Integer> columns = columns(key);
    return IntStream.range(0, columns.size())
        .mapToObj(part -> new SortColumn(columns.get(part), key.parts().get(part).descending()))
        .toList();
  }

  static SqlException unknownColumn(String name) {
    return new SqlException(
        ErrorCode.UNKNOWN_KEY_COLUMN, "Key column '" + name + "' doesn't exist in table");
  }

  static SqlException invisiblePrimaryKey() {
    return new SqlException(
        ErrorCode.INVISIBLE_PRIMARY_KEY, "A primary key index cannot be invisible");
  }

  /** In InnoDB the column must come first in a key, and in MyISAM anywhere. */
  static void checkAutoIncrement(TableSchema table, boolean myIsam) {
    List<Integer> automatic =
        IntStream.range(0, table.columns().size())
            .filter(column -> table.columns().get(column).autoIncrement())
            .boxed()
            .toList();
    boolean keyed =
        automatic.stream().allMatch(table::leadsKey)
            || (myIsam
                && table.indexes().stream()
                    .anyMatch(index -> index.columns().containsAll(automatic)));
    if (automatic.size() > 1 || !keyed) {
      throw new SqlException(
          ErrorCode.BAD_AUTO_INCREMENT,
          "Incorrect table definition; there can be only one auto column and it must be defined as a key");
    }
  }
}
