package io.teraleaf.client.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.source.ReadOptions;
import io.teraleaf.client.source.Row;
import io.teraleaf.client.source.RowSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/**
 * What an import would send, without a server.
 *
 * @param rows with {@code |} between values, {@code ~} for NULL and binary values in hexadecimal
 * @param bad each row that was set aside, as its line and cause
 */
record Imported(String columns, List<String> rows, List<String> bad, List<String> notes) {
  private static final class Flags {
    @Mixin ReadOptions read = new ReadOptions();
    @Mixin ValueOptions values = new ValueOptions();
  }

  static Imported of(List<Path> paths, List<Column> table, String... words) {
    Flags flags = new Flags();
    new CommandLine(flags).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(words);
    Targets targets = new Targets(table, flags.values);
    List<DataFile> files =
        paths.stream().map(path -> new DataFile(path, flags.read, targets::knows)).toList();
    try {
      TablePlan plan = TablePlan.of("t", files, targets, false, (_, _) -> {});
      String columns =
          plan.columns().stream()
              .map(column -> column.name() + " " + column.type().replace("VARCHAR(255)", "text"))
              .collect(Collectors.joining(", "));
      Imported result =
          new Imported(columns, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      plan.files().forEach(result::read);
      return result;
    } finally {
      files.forEach(DataFile::close);
    }
  }

  /** From definitions such as {@code "id INT"}. */
  static List<Column> table(String... definitions) {
    return Stream.of(definitions)
        .map(text -> text.split(" ", 2))
        .map(parts -> new Column(parts[0], parts[1]))
        .toList();
  }

  private void read(FilePlan plan) {
    byte[][] values = new byte[plan.converters().size()][];
    try (RowSource source = plan.file().open()) {
      for (Row row = source.next(); row != null; row = source.next()) {
        try {
          plan.convert(row, values);
          rows.add(
              IntStream.range(0, values.length)
                  .mapToObj(i -> shown(values[i], plan.converters().get(i).column().kind()))
                  .collect(Collectors.joining("|")));
        } catch (BadValue failure) {
          bad.add(row.line() + ": " + failure.getMessage());
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    notes.addAll(plan.notes());
    plan.converters().forEach(converter -> converter.report(notes::add));
  }

  private static String shown(byte[] value, Column.Kind kind) {
    if (value == null) {
      return "~";
    }
    boolean binary = kind == Column.Kind.BINARY || kind == Column.Kind.BIT;
    return binary ? HexFormat.of().formatHex(value) : new String(value, UTF_8);
  }
}
