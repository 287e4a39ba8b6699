package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.trades.CsvStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.Locale;

/** The generated files and loaded data for one seed and size. A marker records each whole load. */
final class Workspace {
  private final Path folder;
  private final long seed;
  private final long rows;

  Workspace(Path parent, long seed, long rows) throws IOException {
    this.folder = Files.createDirectories(parent.resolve("scan-" + rows + "-rows-seed-" + seed));
    this.seed = seed;
    this.rows = rows;
  }

  Path dataFolder(String engine) {
    return folder.resolve(engine.toLowerCase(Locale.ROOT));
  }

  void discardData(String engine) throws IOException {
    Folders.delete(markers(engine));
    Folders.delete(dataFolder(engine));
  }

  void discardAll() throws IOException {
    Folders.delete(folder);
  }

  /** Generates the file unless it is there. */
  Path csv(Table table) throws IOException {
    Path csv = folder.resolve(table.csvName + ".csv");
    if (!Files.exists(csv)) {
      Path partial = folder.resolve(table.csvName + ".partial");
      ProgressBar progress = new ProgressBar("Generating " + table.csvName, rows);
      Files.copy(
          new CsvStream(table.lines(seed), rows, progress),
          partial,
          StandardCopyOption.REPLACE_EXISTING);
      // Otherwise the first engine to sync its own files would wait for this one too.
      try (FileChannel file = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        file.force(true);
      }
      Files.move(partial, csv);
    }
    return csv;
  }

  void ensureLoaded(Engine engine, Table table) throws IOException, SQLException {
    if (!Files.exists(marker(engine, table))) {
      load(engine, table);
    }
  }

  /** Gives the seconds that the load took, with the file already in the page cache. */
  double load(Engine engine, Table table) throws IOException, SQLException {
    Path csv = csv(table);
    try (InputStream file = Files.newInputStream(csv)) {
      file.transferTo(OutputStream.nullOutputStream());
    }
    System.err.printf("Loading %s into %s... ", table.sqlName, engine.name());
    long started = System.nanoTime();
    engine.load(table, csv);
    double seconds = (System.nanoTime() - started) / 1e9;
    System.err.println(Figures.duration(seconds));
    long loaded =
        Long.parseLong(Sql.value(engine.connection(), "SELECT COUNT(*) FROM " + table.sqlName));
    if (loaded != rows) {
      throw new IllegalStateException(engine.name() + " holds " + loaded + " rows of " + rows);
    }
    Files.createDirectories(markers(engine.name()));
    Files.createFile(marker(engine, table));
    return seconds;
  }

  private Path markers(String engine) {
    return folder.resolve(engine.toLowerCase(Locale.ROOT) + "-loaded");
  }

  private Path marker(Engine engine, Table table) {
    return markers(engine.name()).resolve(table.sqlName);
  }
}
