package io.teraleaf.client.plan;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.source.Cell;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.source.Row;
import io.teraleaf.client.source.RowSource;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A file's columns, after all of its rows have been looked at. */
final class FileSurvey {
  /**
   * A column of the file that is to be loaded.
   *
   * @param target null if its type is to be inferred
   */
  record Field(int position, String name, @Nullable Column target, ColumnProfile profile) {}

  final DataFile file;
  final List<Field> fields = new ArrayList<>();
  final List<String> notes;

  /** Of all columns, also those that are left out. */
  final List<String> names = new ArrayList<>();

  long rows;

  private final Targets targets;
  private final ValueOptions options;
  private final Set<String> taken = new HashSet<>();

  FileSurvey(DataFile file, Targets targets) {
    this.file = file;
    this.targets = targets;
    options = targets.options();
    notes = new ArrayList<>(file.notes());
  }

  /**
   * Reads the file.
   *
   * @param strict whether a malformed row ends the import
   */
  void read(boolean strict, DoubleConsumer progress) {
    try (RowSource source = file.open()) {
      addFields(source);
      for (Row row = source.next(); row != null; row = source.next()) {
        if (row.fault() != null && strict) {
          throw TablePlan.badRow(file, row.line(), row.fault());
        }
        if (row.fault() == null) {
          addFields(source);
          add(row);
        }
        if (++rows % 1024 == 0) {
          progress.accept(source.progress());
        }
      }
    } catch (IOException failure) {
      throw file.unreadable(failure);
    }
    if (!options.columns.isEmpty() && options.columns.size() != names.size()) {
      throw new Refusal(
          "%s has %d columns, and --columns names %d"
              .formatted(file.name(), names.size(), options.columns.size()));
    }
    if (fields.isEmpty()) {
      throw new Refusal(file.name() + " has no columns to import");
    }
  }

  private void add(Row row) {
    for (Field field : fields) {
      Cell cell = row.cell(field.position());
      if (cell != null) {
        field.profile().add(cell, row.line());
      }
    }
  }

  private void addFields(RowSource source) {
    for (int position = names.size(); position < source.names().size(); position++) {
      String header = headerAt(source.names(), position);
      String name = Names.ofColumn(header, position, taken);
      names.add(name);
      if (targets.isIgnored(name)) {
        continue;
      }
      Column target = targets.find(name);
      if (!targets.existing().isEmpty()) {
        requireFree(target, name);
      } else if (!header.isBlank() && !Names.key(header).equals(Names.key(name))) {
        notes.add("column %s is named %s".formatted(Words.shown(header), Words.shown(name)));
      }
      if (target != null && target.generated()) {
        notes.add(
            "column %s is left out, since the table computes it".formatted(Words.shown(name)));
      } else {
        ColumnProfile profile =
            new ColumnProfile(name, target, source.declaredType(position), options);
        fields.add(new Field(position, name, target, profile));
      }
    }
  }

  /** A file without names has the table's columns, in their order. */
  private String headerAt(List<String> headers, int position) {
    if (position < options.columns.size()) {
      return options.columns.get(position);
    }
    List<Column> columns = targets.existing();
    if (columns.isEmpty()
        || !options.columns.isEmpty()
        || !headers.stream().allMatch(String::isEmpty)) {
      return headers.get(position);
    }
    if (headers.size() != columns.size()) {
      throw new Refusal(
          "%s has %d columns and the table has %d. Name those of the file with --columns"
              .formatted(file.name(), headers.size(), columns.size()));
    }
    return columns.get(position).name();
  }

  private void requireFree(@Nullable Column target, String name) {
    if (target == null) {
      throw new Refusal(
          ("%s has a column %s, and the table has only %s. Leave it out with --ignore-column, name"
                  + " the file's columns with --columns, or add --no-header if that line is data")
              .formatted(
                  file.name(),
                  Words.shown(name),
                  targets.existing().stream().map(Column::name).collect(Collectors.joining(", "))));
    }
    if (fields.stream().anyMatch(field -> target.equals(field.target()))) {
      throw new Refusal(
          "%s has two columns for %s. Name the file's columns with --columns"
              .formatted(file.name(), Words.shown(target.name())));
    }
  }

  Habits habits() {
    return Habits.of(file, options, fields.stream().map(Field::profile).toList());
  }
}
