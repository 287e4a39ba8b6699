package io.teraleaf.server.information;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.session.SystemTable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A system table that is a list of some things, with a column for each of their properties. */
final class ListedTable<T> implements SystemTable {
  static final String CATALOG = "def";
  static final String ENGINE = "InnoDB";
  static final SqlType INT_UNSIGNED = SqlType.integer(TypeKind.INT, true);
  static final SqlType DATETIME = SqlType.datetime(0);
  static final SqlType TIMESTAMP = SqlType.timestamp(0);

  /** So many characters always fit a TEXT. */
  private static final int MAX_TEXT_CHARACTERS = 16_383;

  /** Names of databases and tables are matched exactly, here as everywhere. */
  private static final SqlType NAME =
      SqlType.varchar(TableSchema.MAX_NAME_LENGTH).withCollation(Collation.UTF8MB4_BIN);

  private static final SqlType WORD = SqlType.varchar(255);
  private static final SqlType TEXT =
      SqlType.string(TypeKind.TEXT, SqlType.TEXT_BYTES, Collation.DEFAULT);

  private final String name;
  private final Function<Predicate<TableSchema>, Stream<T>> things;
  private final List<ColumnSchema> columns = new ArrayList<>();
  private final List<Function<T, Value>> cells = new ArrayList<>();

  ListedTable(String name, Supplier<Stream<T>> things) {
    this(name, _ -> things.get());
  }

  private ListedTable(String name, Function<Predicate<TableSchema>, Stream<T>> things) {
    this.name = name;
    this.things = things;
  }

  /** Of the parts of tables. Its TABLE_SCHEMA and TABLE_NAME, if it has them, name their table. */
  ListedTable(
      String name, Supplier<Stream<TableSchema>> tables, Function<TableSchema, Stream<T>> parts) {
    this(name, wanted -> tables.get().filter(wanted).flatMap(parts));
  }

  /** As that, where the parts of all wanted tables are fetched together. */
  static <T> ListedTable<T> inBulk(
      String name,
      Supplier<Stream<TableSchema>> tables,
      Function<Stream<TableSchema>, Stream<T>> parts) {
    return new ListedTable<>(name, wanted -> parts.apply(tables.get().filter(wanted)));
  }

  /** Of things that do not exist here, which tools look for all the same. */
  static ListedTable<Void> empty(String name) {
    return new ListedTable<>(name, Stream::empty);
  }

  ListedTable<T> name(String column, Function<T, @Nullable String> cell) {
    return column(column, NAME, thing -> valueOf(cell.apply(thing)));
  }

  /** Short text, in which case does not count. */
  ListedTable<T> word(String column, Function<T, @Nullable String> cell) {
    return column(column, WORD, thing -> valueOf(cell.apply(thing)));
  }

  /** Shown in lower case. */
  ListedTable<T> constant(String column, Function<T, @Nullable Enum<?>> cell) {
    return word(
        column,
        thing -> {
          Enum<?> constant = cell.apply(thing);
          return constant == null ? null : constant.name().toLowerCase(Locale.ROOT);
        });
  }

  /** Shown as 1 or 0. */
  ListedTable<T> flag(String column, Predicate<T> cell) {
    return number(column, thing -> cell.test(thing) ? 1 : 0);
  }

  ListedTable<T> text(String column, Function<T, @Nullable String> cell) {
    return column(column, TEXT, thing -> valueOf(cell.apply(thing)));
  }

  /** Text of any length. */
  ListedTable<T> document(String column, Function<T, String> cell) {
    return column(
        column,
        SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.DEFAULT),
        thing -> Value.of(cell.apply(thing)));
  }

  ListedTable<T> number(String column, Function<T, @Nullable Number> cell) {
    return number(column, SqlType.BIGINT, cell);
  }

  ListedTable<T> ordinal(String column, Function<T, @Nullable Number> cell) {
    return number(column, INT_UNSIGNED, cell);
  }

  ListedTable<T> size(String column, Function<T, @Nullable Number> cell) {
    return number(column, SqlType.BIGINT_UNSIGNED, cell);
  }

  ListedTable<T> number(String column, SqlType type, Function<T, @Nullable Number> cell) {
    return column(
        column,
        type,
        thing -> {
          Number number = cell.apply(thing);
          if (number == null) {
            return Value.NULL;
          }
          return type.layout() == Layout.WIDE
              ? Value.of(BigInteger.valueOf(number.longValue()))
              : Value.of(number.longValue());
        });
  }

  ListedTable<T> unsigned(String column, Function<T, OptionalLong> cell) {
    return column(
        column,
        SqlType.BIGINT_UNSIGNED,
        thing -> {
          OptionalLong number = cell.apply(thing);
          return number.isEmpty()
              ? Value.NULL
              : Value.of(new BigInteger(Long.toUnsignedString(number.getAsLong())));
        });
  }

  /** An instant in microseconds, which is shown to the second. */
  ListedTable<T> time(String column, ToLongFunction<T> cell) {
    return column(
        column, TIMESTAMP, thing -> Value.of(Temporals.truncate(cell.applyAsLong(thing), 0)));
  }

  /** A column that MySQL has, and for which there is nothing to say. */
  ListedTable<T> unknown(String column, SqlType type) {
    return column(column, type, _ -> Value.NULL);
  }

  ListedTable<T> unknownWord(String column) {
    return unknown(column, WORD);
  }

  /** Several such columns, with white space between their names. */
  ListedTable<T> unknownWords(String names) {
    return unknowns(WORD, names);
  }

  ListedTable<T> unknowns(SqlType type, String names) {
    Arrays.stream(names.strip().split("\\s+")).forEach(column -> unknown(column, type));
    return this;
  }

  private ListedTable<T> column(String column, SqlType type, Function<T, Value> cell) {
    columns.add(ColumnSchema.of(column, type));
    cells.add(cell);
    return this;
  }

  private static Value valueOf(@Nullable String text) {
    if (text == null) {
      return Value.NULL;
    }
    return Value.of(
        text.length() > MAX_TEXT_CHARACTERS ? text.substring(0, MAX_TEXT_CHARACTERS) : text);
  }

  @Override
  public TableSchema schema() {
    return new TableSchema(0, DATABASE, name, List.copyOf(columns), List.of(), List.of(), "");
  }

  @Override
  public List<List<Value>> rows() {
    return rows(_ -> true);
  }

  @Override
  public SystemTable about(@Nullable String database, @Nullable String table) {
    TableSchema schema = schema();
    boolean anyDatabase = database == null || schema.indexOf("TABLE_SCHEMA").isEmpty();
    boolean anyTable = table == null || schema.indexOf("TABLE_NAME").isEmpty();
    return new SystemTable() {
      @Override
      public TableSchema schema() {
        return schema;
      }

      @Override
      public List<List<Value>> rows() {
        return ListedTable.this.rows(each ->
            (anyDatabase || each.database().equals(database))
                && (anyTable || each.name().equals(table)));
      }
    };
  }

  private List<List<Value>> rows(Predicate<TableSchema> wanted) {
    return things
        .apply(wanted)
        .map(thing -> cells.stream().map(cell -> cell.apply(thing)).toList())
        .toList();
  }
}
