package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The columns that an ALTER TABLE leaves. As in MySQL, an action names a column by the name that it
 * had before the statement, so two can swap names; only AFTER goes by the new ones.
 */
final class ColumnChanges {
  /** The origin of a column that is added. */
  static final int ADDED = -1;

  private static final class Draft {
    final int origin;
    ColumnSchema column;
    boolean changed;

    Draft(int origin, ColumnSchema column) {
      this.origin = origin;
      this.column = column;
    }
  }

  private final TableSchema table;
  private final ColumnBinder binder;
  private final List<Draft> drafts = new ArrayList<>();

  ColumnChanges(TableSchema table, ColumnBinder binder, List<Alteration> actions) {
    this.table = table;
    this.binder = binder;
    table.declaredColumns().forEach(column -> drafts.add(new Draft(drafts.size(), column)));
    actions.forEach(this::changeExisting);
    actions.forEach(this::place);
    actions.forEach(this::changeValues);
    if (drafts.isEmpty()) {
      throw new SqlException(
          ErrorCode.CANNOT_DROP_ALL_COLUMNS,
          "You can't delete all columns with ALTER TABLE; use DROP TABLE instead");
    }
    SelectList.checkWidth(drafts.size());
    Identifiers.checkDistinct(drafts.stream().map(draft -> draft.column.name()).toList());
  }

  List<ColumnSchema> columns() {
    return drafts.stream().map(draft -> binder.asKeyed(draft.column)).toList();
  }

  /** For each column its position before the statement, or {@link #ADDED}. */
  List<Integer> origins() {
    return drafts.stream().map(draft -> draft.origin).toList();
  }

  private void changeExisting(Alteration action) {
    switch (action) {
      case Alteration.DropColumn(String name) ->
          drafts.remove(
              unchanged(name)
                  .orElseThrow(() ->
                      new SqlException(
                          ErrorCode.CANNOT_DROP_KEY,
                          "Can't DROP '" + name + "'; check that column/key exists")));
      case Alteration.ChangeColumn change ->
          take(change.name()).column = binder.bind(change.column());
      case Alteration.RenameColumn(String name, String newName) -> {
        Draft draft = take(name);
        draft.column = draft.column.withName(Identifiers.checkColumn(newName));
      }
      default -> {}
    }
  }

  private void place(Alteration action) {
    if (action instanceof Alteration.AddColumn add) {
      Draft added = new Draft(ADDED, binder.bind(add.column()));
      drafts.add(add.place() == null ? drafts.size() : positionOf(add.place()), added);
    } else if (action instanceof Alteration.ChangeColumn change && change.place() != null) {
      Draft moved = formerly(change.name()).orElseThrow();
      drafts.remove(moved);
      drafts.add(positionOf(change.place()), moved);
    }
  }

  private void changeValues(Alteration action) {
    if (action instanceof Alteration.ChangeDefault change) {
      Draft draft =
          formerly(change.column())
              .or(() -> named(change.column()))
              .orElseThrow(() -> unknown(change.column()));
      draft.column = binder.withDefault(draft.column, change.value());
    } else if (action instanceof Alteration.HideColumn(String name, boolean invisible)) {
      Draft draft = formerly(name).orElseThrow(() -> unknown(name));
      draft.column =
          draft.column.withVisibility(
              invisible ? ColumnSchema.Visibility.INVISIBLE : ColumnSchema.Visibility.VISIBLE);
    }
  }

  /** CONVERT TO CHARACTER SET. Binary strings stay as they are. */
  void convertText(Collation collation) {
    for (Draft draft : drafts) {
      SqlType type = draft.column.type();
      if (type.isString() && !type.isJson() && !type.hasBinaryText()) {
        draft.column = draft.column.withType(type.withCollation(collation));
      }
    }
  }

  private int positionOf(Alteration.Place place) {
    String after = place.after();
    return after == null ? 0 : drafts.indexOf(named(after).orElseThrow(() -> unknown(after))) + 1;
  }

  private Draft take(String name) {
    Draft draft = unchanged(name).orElseThrow(() -> unknown(name));
    draft.changed = true;
    return draft;
  }

  private Optional<Draft> unchanged(String name) {
    return formerly(name).filter(draft -> !draft.changed);
  }

  private Optional<Draft> formerly(String name) {
    OptionalInt origin = table.indexOf(name);
    return drafts.stream().filter(draft -> origin.equals(OptionalInt.of(draft.origin))).findAny();
  }

  private Optional<Draft> named(String name) {
    return drafts.stream().filter(draft -> draft.column.name().equalsIgnoreCase(name)).findFirst();
  }

  private SqlException unknown(String column) {
    return new SqlException(
        ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + column + "' in '" + table.name() + "'");
  }
}
