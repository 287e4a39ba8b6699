package io.teraleaf.execution.load;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.LoadFormat;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;

/** Turns chunks into rows of the table, column by column. For one thread. */
final class ChunkConverter {
  /** A field has not been checked to be UTF-8. */
  private static final SqlType RAW =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.BINARY);

  private static final SqlType TEXT = RAW.withCollation(Collation.DEFAULT);

  private final Statement.LoadData load;
  private final Warnings warnings;
  private final LoadErrors errors;
  private final FieldDecoder decoder;
  private final TableColumns columns;
  private final DerivedColumns derived;

  /** For fields whose column the SET clause overrides, and which may therefore be NULL. */
  private final TableColumns fieldColumns;

  /** Has each column as {@link #TEXT}. */
  private final TableColumns textColumns;

  private final List<StrictEvaluator> evaluators;
  private final Set<Integer> fieldsRead = new HashSet<>();
  private final Set<Integer> computedColumns = new HashSet<>();

  ChunkConverter(
      Statement.LoadData load, StrictEvaluator.Engine engine, EvaluationContext context) {
    this.load = load;
    warnings = context.warnings();
    errors = new LoadErrors(load);
    decoder = new FieldDecoder(load.format());
    evaluators = new ArrayList<>();
    for (ComputedColumn computed : load.computed()) {
      String name = load.table().columns().get(computed.column()).name();
      evaluators.add(new StrictEvaluator(engine, computed.value(), name, context));
      fieldsRead.addAll(computed.value().inputColumns());
      computedColumns.add(computed.column());
    }
    columns = new TableColumns(load.table(), context.bindings());
    derived = new DerivedColumns(load.table(), engine, context);
    fieldColumns = new TableColumns(allowingNullInComputed(load.table()), context.bindings());
    textColumns = new TableColumns(asText(load.table()), context.bindings());
  }

  private static TableSchema asText(TableSchema table) {
    return withColumns(
        table,
        table.columns().stream().map(column -> ColumnSchema.of(column.name(), TEXT)).toList());
  }

  private TableSchema allowingNullInComputed(TableSchema table) {
    List<ColumnSchema> relaxed = new ArrayList<>(table.columns());
    for (int column : computedColumns) {
      relaxed.set(column, ColumnSchema.of(relaxed.get(column).name(), relaxed.get(column).type()));
    }
    return withColumns(table, relaxed);
  }

  private static TableSchema withColumns(TableSchema table, List<ColumnSchema> columns) {
    return new TableSchema(
        table.id(), table.database(), table.name(), columns, table.shardKey(), table.sortKey(), "");
  }

  Batch convert(Chunk chunk) {
    List<ColumnVector> decoded = new ArrayList<>();
    for (int field = 0; field < load.fields().size(); field++) {
      SqlType type = load.fields().get(field).type();
      decoded.add(
          decoder.decode(chunk, field, type.isString() && type.collation() != Collation.BINARY));
    }
    Batch fields = new Batch(decoded, chunk.rows);
    if (chunk.rowsBefore == 0 && load.format().ignoredLines() == 0) {
      warnOfHeader(fields);
    }
    IntFunction<String> place = row -> errors.place(chunk.lines[row], chunk.rowsBefore + row + 1);
    try {
      return TableColumns.convertInRowOrder(
          chunk.rows, rows -> assign(fields.slice(0, rows), place));
    } catch (RejectedValue rejected) {
      int row = rejected.row();
      throw errors.of(
          rejected, chunk.lines[row], chunk.rowsBefore + row + 1, textOf(fields, rejected));
    }
  }

  private Batch assign(Batch fields, IntFunction<String> place) {
    Map<Integer, ColumnVector> stored = new HashMap<>();
    List<ColumnVector> inputs = new ArrayList<>(fields.columns());
    for (int field = 0; field < inputs.size(); field++) {
      OptionalInt target = load.fields().get(field).column();
      if (target.isPresent()) {
        int column = target.getAsInt();
        ColumnVector values = assignField(column, inputs.get(field), place);
        stored.put(column, values);
        inputs.set(field, fieldsRead.contains(field) ? columns.asLocal(column, values) : values);
      } else if (fieldsRead.contains(field)) {
        checkVariable(field, (BytesVector) inputs.get(field));
      }
    }
    Batch input = new Batch(inputs, fields.size());
    for (int i = 0; i < evaluators.size(); i++) {
      ComputedColumn computed = load.computed().get(i);
      ColumnVector values = evaluators.get(i).evaluate(input);
      stored.put(
          computed.column(),
          columns.assign(computed.column(), computed.value().type(), values, warnings, place));
    }
    return derived.fill(
        columns.complete(stored, fields.size()), stored.keySet(), Map.of(), warnings, place);
  }

  /** A column would take bytes for those of its own character set, but fields are UTF-8. */
  private ColumnVector assignField(int column, ColumnVector field, IntFunction<String> place) {
    if (load.format().encoding() == LoadFormat.Encoding.BINARY
        || !load.table()
            .columns()
            .get(column)
            .type()
            .collation()
            .characterSet()
            .needsTranscoding()) {
      return fieldColumns.assign(column, RAW, field, warnings, place);
    }
    ColumnVector text = textColumns.assign(column, RAW, field, warnings, place);
    return fieldColumns.assign(column, TEXT, text, warnings, place);
  }

  private void checkVariable(int field, BytesVector text) {
    if (load.fields().get(field).type().collation() == Collation.BINARY) {
      return;
    }
    for (int row = 0; row < text.size(); row++) {
      if (!Utf8.isValid(text.data(), text.starts()[row], text.ends()[row])) {
        String name = errors.fieldName(field);
        throw new RejectedValue(
            ErrorCode.INCORRECT_VALUE, "Incorrect string value for " + name, name, row);
      }
    }
  }

  private Value textOf(Batch fields, RejectedValue rejected) {
    for (int field = 0; field < load.fields().size(); field++) {
      if (rejected.column().equals(columnName(field).orElse(errors.fieldName(field)))) {
        return fields.column(field).get(rejected.row());
      }
    }
    return Value.NULL;
  }

  /** Into columns of text a header loads without an error. */
  private void warnOfHeader(Batch fields) {
    int named = 0;
    for (int field = 0; field < load.fields().size(); field++) {
      Optional<String> name = columnName(field);
      if (name.isPresent()) {
        if (!name.get().equalsIgnoreCase(((BytesVector) fields.column(field)).text(0))) {
          return;
        }
        named++;
      }
    }
    if (named > 0) {
      warnings.warn(
          ErrorCode.DATA_TRUNCATED,
          "The first row of '%s' repeats the column names. If it is a header, add IGNORE 1 LINES"
              .formatted(load.fileName()));
    }
  }

  private Optional<String> columnName(int field) {
    return load.fields().get(field).column().stream()
        .mapToObj(column -> load.table().columns().get(column).name())
        .findAny();
  }
}
