package io.teraleaf.client.plan;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.SqlText;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.value.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Collectors;

/** A table's columns, and the files that fill them. */
public record TablePlan(String name, boolean isNew, List<Column> columns, List<FilePlan> files) {
  /**
   * Reads all of the files.
   *
   * @param strict whether a malformed row ends the import
   * @throws Refusal if anything could be read in two ways
   */
  public static TablePlan of(
      String name,
      List<DataFile> files,
      Targets targets,
      boolean strict,
      ObjDoubleConsumer<DataFile> progress) {
    List<FileSurvey> surveys = new ArrayList<>();
    for (DataFile file : files) {
      FileSurvey survey = new FileSurvey(file, targets);
      survey.read(strict, done -> progress.accept(file, done));
      surveys.add(survey);
    }
    requireNamed("--type", targets.options().types.keySet(), surveys);
    requireNamed("--ignore-column", targets.options().ignored, surveys);
    boolean isNew = targets.existing().isEmpty();
    List<Column> columns = isNew ? infer(surveys) : targets.existing();
    return new TablePlan(
        name,
        isNew,
        columns,
        surveys.stream().map(survey -> plan(survey, columns, isNew)).toList());
  }

  public static Refusal badRow(DataFile file, long line, String cause) {
    return file.refusal(line, cause + ". --rejects FILE sets bad rows aside");
  }

  public String definition() {
    return columns.stream()
        .map(column -> "  " + SqlText.name(column.name()) + " " + column.type())
        .collect(Collectors.joining(",\n", "CREATE TABLE " + SqlText.name(name) + " (\n", "\n)"));
  }

  private static void requireNamed(
      String flag, Collection<String> names, List<FileSurvey> surveys) {
    for (String name : names) {
      if (surveys.stream()
          .flatMap(survey -> survey.names.stream())
          .noneMatch(other -> Names.key(other).equals(Names.key(name)))) {
        throw new Refusal(
            "%s names the column %s, which %s does not have"
                .formatted(flag, Words.shown(name), surveys.getFirst().file.name()));
      }
    }
  }

  private static List<Column> infer(List<FileSurvey> surveys) {
    Map<String, FileSurvey.Field> fields = new LinkedHashMap<>();
    Map<String, Inferred> found = new HashMap<>();
    for (FileSurvey survey : surveys) {
      Habits habits = survey.habits();
      for (FileSurvey.Field field : survey.fields) {
        String key = field.name().toLowerCase(Locale.ROOT);
        fields.putIfAbsent(key, field);
        Inferred inferred = found.computeIfAbsent(key, _ -> new Inferred());
        if (field.target() == null) {
          inferred.add(field.profile().infer(habits, survey.notes::add));
        }
      }
    }
    List<Column> columns = new ArrayList<>();
    fields.forEach((key, field) -> {
      Column given = field.target();
      String type = given != null ? given.type() : Objects.requireNonNull(found.get(key)).sqlType();
      columns.add(new Column(field.name(), type));
    });
    return columns;
  }

  private static FilePlan plan(FileSurvey survey, List<Column> columns, boolean isNew) {
    Map<String, Column> unused = new LinkedHashMap<>();
    columns.forEach(column -> unused.put(column.name().toLowerCase(Locale.ROOT), column));
    Habits habits = survey.habits();
    List<Converter> converters = new ArrayList<>();
    for (FileSurvey.Field field : survey.fields) {
      String name = isNew ? field.name() : Objects.requireNonNull(field.target()).name();
      Column column = Objects.requireNonNull(unused.remove(name.toLowerCase(Locale.ROOT)));
      converters.add(field.profile().converter(column, habits, survey.notes::add));
    }
    List<String> absent =
        unused.values().stream().filter(column -> !column.generated()).map(Column::name).toList();
    if (!absent.isEmpty()) {
      survey.notes.add("the table's defaults fill what it lacks: " + String.join(", ", absent));
    }
    int[] positions = survey.fields.stream().mapToInt(FileSurvey.Field::position).toArray();
    return new FilePlan(survey.file, survey.rows, positions, converters, survey.notes);
  }
}
