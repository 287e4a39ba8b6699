package io.teraleaf.client.load;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.TableName;
import io.teraleaf.client.plan.Names;
import io.teraleaf.client.source.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which files go to which table.
 *
 * @param tables in the order of their first files
 */
record Inputs(String database, Map<String, List<Path>> tables) {
  static Inputs of(List<Path> paths, @Nullable String database, @Nullable String table) {
    List<Path> files = paths.stream().flatMap(path -> expand(path).stream()).toList();
    TableName named = table == null ? null : TableName.parse(table, database);
    String schema = named == null ? database : named.database();
    if (files.stream().anyMatch(DataFile::isStandardInput) && (named == null || schema == null)) {
      throw new Refusal("Standard input has no name. Add --table DATABASE.TABLE");
    }
    Map<String, List<Path>> tables = new LinkedHashMap<>();
    Set<Path> seen = new HashSet<>();
    for (Path file : files) {
      if (!seen.add(file.toAbsolutePath().normalize())) {
        throw new Refusal(file + " is named twice");
      }
      String name = named != null ? named.table() : Names.ofFile(file);
      List<Path> others = tables.computeIfAbsent(name, _ -> new ArrayList<>());
      if (named == null && !others.isEmpty()) {
        throw new Refusal(
            "%s and %s would both fill the table %s. If they should, add --table"
                .formatted(others.getFirst(), file, name));
      }
      others.add(file);
    }
    return new Inputs(schema != null ? schema : folderOf(files.getFirst()), tables);
  }

  private static String folderOf(Path file) {
    Path folder = file.toAbsolutePath().normalize().getParent();
    if (folder == null || folder.getFileName() == null || folder.startsWith("/dev")) {
      throw new Refusal("Name the database with --database");
    }
    return Names.ofFolder(folder.getFileName().toString());
  }

  private static List<Path> expand(Path path) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      List<Path> files =
          entries
              .filter(file -> DataFile.hasKnownEnding(file) && Files.isRegularFile(file))
              .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new Refusal(path + " has no file that ends in .csv, .tsv, .jsonl or .parquet");
      }
      return files;
    } catch (IOException failure) {
      throw Refusal.of("read", path, failure);
    }
  }
}
