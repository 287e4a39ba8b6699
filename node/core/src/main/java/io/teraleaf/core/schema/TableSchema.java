package io.teraleaf.core.schema;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A table. Database and table names are matched exactly.
 *
 * @param id names the table's stored rows; never reused, and replaced by TRUNCATE
 * @param version rises with each change to the definition
 * @param shardKey columns whose hash places a row; with none, rows go to any partition
 * @param sortKey the order of rows within a segment; may be empty
 */
public record TableSchema(
    long id,
    int version,
    String database,
    String name,
    List<ColumnSchema> columns,
    List<Integer> shardKey,
    List<SortColumn> sortKey,
    List<IndexSchema> indexes,
    TableOptions options,
    String comment,
    Constraints constraints,
    Evolution evolution) {
  public static final int MAX_COLUMNS = 4096;
  public static final int MAX_NAME_LENGTH = 64;

  /** A table without constraints. */
  public TableSchema(
      long id,
      int version,
      String database,
      String name,
      List<ColumnSchema> columns,
      List<Integer> shardKey,
      List<SortColumn> sortKey,
      List<IndexSchema> indexes,
      TableOptions options,
      String comment) {
    this(
        id,
        version,
        database,
        name,
        columns,
        shardKey,
        sortKey,
        indexes,
        options,
        comment,
        Constraints.NONE,
        Evolution.NONE);
  }

  /** A columnstore table without indexes. */
  public TableSchema(
      long id,
      String database,
      String name,
      List<ColumnSchema> columns,
      List<Integer> shardKey,
      List<SortColumn> sortKey,
      String comment) {
    this(
        id,
        0,
        database,
        name,
        columns,
        shardKey,
        sortKey,
        List.of(),
        TableOptions.DEFAULT,
        comment);
  }

  public StoredColumns stored() {
    return evolution.columns();
  }

  /** See {@link Evolution#revision}. */
  public int revision() {
    return evolution.revision();
  }

  public boolean isTemporary() {
    return options.owner() != null;
  }

  /** What the catalog files it under. No statement can spell that of a temporary table. */
  public String catalogName() {
    TableOwner owner = options.owner();
    return owner == null ? name : name + '\0' + owner.node() + '/' + owner.serial();
  }

  /** Its columns without the last ones, which only keys need. */
  public List<ColumnSchema> declaredColumns() {
    return columns.stream().filter(ColumnSchema::isDeclared).toList();
  }

  /** Whether a column comes first in a key of any kind. */
  public boolean leadsKey(int column) {
    for (IndexSchema index : indexes) {
      if (index.columns().getFirst() == column) {
        return true;
      }
    }
    return (!shardKey.isEmpty() && shardKey.getFirst() == column)
        || (!sortKey.isEmpty() && sortKey.getFirst().column() == column);
  }

  public List<Integer> allColumns() {
    return Lists.positions(columns.size());
  }

  public List<SqlType> types() {
    return columns.stream().map(ColumnSchema::type).toList();
  }

  public List<SqlType> typesOf(List<Integer> chosen) {
    return chosen.stream().map(column -> columns.get(column).type()).toList();
  }

  public OptionalInt indexOf(String column) {
    return IntStream.range(0, columns.size())
        .filter(index -> columns.get(index).name().equalsIgnoreCase(column))
        .findFirst();
  }

  /** The positions of columns that the table is known to have. */
  public List<Integer> indexesOf(List<String> names) {
    return names.stream().map(column -> indexOf(column).orElseThrow()).toList();
  }

  public RowOrder order() {
    return new RowOrder(types(), sortKey);
  }

  public Optional<IndexSchema> index(long indexId) {
    return indexes.stream().filter(index -> index.id() == indexId).findAny();
  }

  /** Whether an id is its own, or could be that of one of its hidden tables. */
  public boolean stores(long tableId) {
    ChangeLog log = evolution.log();
    return id == tableId || index(tableId).isPresent() || (log != null && log.id() == tableId);
  }

  public Optional<IndexSchema> primaryKey() {
    return indexes.stream().filter(index -> index.kind() == IndexSchema.Kind.PRIMARY).findAny();
  }

  /** Whether rows with one key always meet in a partition, which can then enforce it alone. */
  public boolean isLocal(IndexSchema index) {
    return options.reference()
        || (!shardKey.isEmpty() && index.columns().containsAll(shardKey) && !hasArray(index));
  }

  /** Whether a row has an entry in a key for each element of an array. */
  public boolean hasArray(IndexSchema index) {
    for (int column : index.columns()) {
      if (columns.get(column).listsElements()) {
        return true;
      }
    }
    return false;
  }

  /**
   * The hidden table that enforces a unique key which is not local. It has the id of the index, and
   * a row for each key without a NULL.
   */
  public TableSchema keyTable(IndexSchema index) {
    List<Integer> all = Lists.positions(index.columns().size());
    return new TableSchema(
        index.id(),
        0,
        database,
        name,
        index.columns().stream()
            .map(columns::get)
            .map(column -> ColumnSchema.of(column.name(), column.type()))
            .toList(),
        all,
        SortColumn.allAscending(all),
        List.of(
            new IndexSchema(
                index.id(),
                index.name(),
                IndexSchema.Kind.UNIQUE,
                true,
                all,
                IndexSchema.State.READY,
                "")),
        new TableOptions(options.rowstore(), false, false, 1).withOwner(options.owner()),
        "");
  }

  public TableSchema withId(long newId) {
    return with(draft -> draft.id = newId);
  }

  public TableSchema withVersion(int changed) {
    return with(draft -> draft.version = changed);
  }

  public TableSchema withDatabase(String other) {
    return withName(other, name);
  }

  public TableSchema withName(String newDatabase, String newName) {
    return with(draft -> {
      draft.database = newDatabase;
      draft.name = newName;
    });
  }

  public TableSchema withComment(String changed) {
    return with(draft -> draft.comment = changed);
  }

  public TableSchema withEvolution(Evolution changed) {
    return with(draft -> draft.evolution = changed);
  }

  /** With other columns, and all that refers to them by position. */
  public TableSchema withColumns(
      List<ColumnSchema> newColumns,
      List<Integer> newShardKey,
      List<SortColumn> newSortKey,
      List<IndexSchema> newIndexes) {
    return with(draft -> {
      draft.columns = List.copyOf(newColumns);
      draft.shardKey = newShardKey;
      draft.sortKey = newSortKey;
      draft.indexes = List.copyOf(newIndexes);
    });
  }

  public TableSchema withOptions(TableOptions changed) {
    return with(draft -> draft.options = changed);
  }

  public TableSchema withConstraints(Constraints changed) {
    return with(draft -> draft.constraints = changed);
  }

  /** The next version of the table. */
  public TableSchema withIndexes(List<IndexSchema> changed) {
    return with(draft -> {
      draft.version++;
      draft.indexes = List.copyOf(changed);
    });
  }

  private TableSchema with(Consumer<Draft> change) {
    Draft draft = new Draft();
    change.accept(draft);
    return new TableSchema(
        draft.id,
        draft.version,
        draft.database,
        draft.name,
        draft.columns,
        draft.shardKey,
        draft.sortKey,
        draft.indexes,
        draft.options,
        draft.comment,
        draft.constraints,
        draft.evolution);
  }

  /** The components of a copy, while they are changed. */
  private final class Draft {
    long id = id();
    int version = version();
    String database = database();
    String name = name();
    List<ColumnSchema> columns = columns();
    List<Integer> shardKey = shardKey();
    List<SortColumn> sortKey = sortKey();
    List<IndexSchema> indexes = indexes();
    TableOptions options = options();
    String comment = comment();
    Constraints constraints = constraints();
    Evolution evolution = evolution();
  }
}
