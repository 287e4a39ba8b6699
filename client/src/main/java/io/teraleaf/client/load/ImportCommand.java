package io.teraleaf.client.load;

import io.teraleaf.client.connection.ConnectionOptions;
import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.SqlText;
import io.teraleaf.client.plan.FilePlan;
import io.teraleaf.client.plan.TablePlan;
import io.teraleaf.client.plan.Targets;
import io.teraleaf.client.plan.ValueOptions;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.source.ReadOptions;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code teraleaf import}. */
@Command(
    name = "import",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Loads CSV, TSV, JSON Lines and Parquet files, gzipped or not: all rows or none.",
      "Each file fills the table of its name, in the database of its folder's name. Both are"
          + " created if need be."
    })
public final class ImportCommand implements Runnable {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "A file, a folder of files, or - for standard input.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = {"-t", "--table"},
      paramLabel = "[DATABASE.]TABLE",
      description = "One table for all files.")
  @Nullable String table;

  @Option(names = "--dry-run", description = "Prints the new tables' definitions; changes nothing.")
  boolean dryRun;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Writes bad rows to this new file, and loads the others.")
  @Nullable Path rejectsFile;

  @Option(
      names = "--max-rejects",
      paramLabel = "N",
      description = "More bad rows than this fail the import. Default: 10000.")
  int maxRejects = 10_000;

  @Option(
      names = "--progress",
      negatable = true,
      description = "Whether to draw a progress bar. Default: on a terminal.")
  @Nullable Boolean progress;

  @Mixin ReadOptions readOptions = new ReadOptions();
  @Mixin ValueOptions valueOptions = new ValueOptions();
  @Mixin ConnectionOptions server;
  @Spec @Nullable CommandSpec spec;

  public ImportCommand(Map<String, String> environment) {
    server = new ConnectionOptions(environment);
  }

  @Override
  public void run() {
    PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
    PrintWriter errors = spec.commandLine().getErr();
    Inputs inputs = Inputs.of(paths, server.database(), table);
    Rejects rejects = new Rejects(rejectsFile, maxRejects);
    Summary summary = new Summary(inputs.database(), out, errors);
    List<DataFile> opened = new ArrayList<>();
    try (Destination destination = new Destination(server, inputs.database(), errors);
        ProgressBar bar = new ProgressBar(errors, progress != null ? progress : isTerminal())) {
      List<TablePlan> tables = new ArrayList<>();
      for (var entry : inputs.tables().entrySet()) {
        Targets targets = new Targets(destination.columnsOf(entry.getKey()), valueOptions);
        int first = opened.size();
        entry
            .getValue()
            .forEach(path -> opened.add(new DataFile(path, readOptions, targets::knows)));
        tables.add(
            TablePlan.of(
                entry.getKey(),
                List.copyOf(opened.subList(first, opened.size())),
                targets,
                rejects.isStrict(),
                (file, done) -> bar.show("Reading", file, done)));
      }
      if (dryRun) {
        tables.forEach(summary::planned);
      } else {
        load(tables, destination, rejects, bar, summary);
      }
    } catch (SQLException failure) {
      throw new Refusal(SqlText.messageOf(failure), failure);
    } finally {
      opened.forEach(DataFile::close);
    }
    summary.print();
  }

  private static void load(
      List<TablePlan> tables,
      Destination destination,
      Rejects rejects,
      ProgressBar bar,
      Summary summary)
      throws SQLException {
    destination.prepare(tables);
    for (TablePlan table : tables) {
      summary.created(table);
      for (FilePlan plan : table.files()) {
        FileLoader loader = new FileLoader(destination.connection(), table.name(), plan, rejects);
        long rows = loader.load(done -> bar.show("Loading", plan.file(), done));
        summary.loaded(table, plan, rows, rejects);
      }
    }
    try {
      rejects.write();
      destination.commit();
    } finally {
      if (!destination.isEnded()) {
        rejects.discard();
      }
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
  private static boolean isTerminal() {
    return System.console() != null;
  }
}
