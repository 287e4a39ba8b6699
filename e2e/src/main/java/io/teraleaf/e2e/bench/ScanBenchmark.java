package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.trades.Trades;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures scans, loading and size on disk. The report goes to stdout, progress to stderr. */
@Command(
    name = "scan",
    description = "Measures the packaged product, over the wire, beside DuckDB.")
public final class ScanBenchmark extends Benchmark {
  @Option(names = "--rows", converter = RowCount.class, description = "Rows, as 500k or 100m.")
  long rows = 100_000_000;

  @Option(names = "--cases", split = ",", paramLabel = "CASE", description = CASES)
  Set<Case> cases = EnumSet.allOf(Case.class);

  @Option(
      names = "--keep",
      description =
          "Keep the CSV files and loaded data for later runs, which reuse them."
              + " SIZE and LOAD always load afresh.")
  boolean keep;

  @Option(names = "--reload", description = "Load Teraleaf's kept data again, but not DuckDB's.")
  boolean reload;

  @Option(names = "--profile", description = "Print each query's warm profile.")
  boolean profile;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Untimed runs of a query.")
  int warmUpSeconds = 6;

  @Option(names = "--measure", paramLabel = "SECONDS", description = "Timed runs of a query.")
  int measureSeconds = 3;

  /** Both engines get every core that this process may use; {@code taskset} limits them alike. */
  private final int threads = Runtime.getRuntime().availableProcessors();

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Workspace workspace = new Workspace(folder(), seed, rows);
    boolean measuresLoad = cases.contains(Case.LOAD) || cases.contains(Case.SIZE);
    if (measuresLoad || reload) {
      workspace.discardData(TeraleafEngine.NAME);
    }
    if (measuresLoad) {
      workspace.discardData(DuckDbEngine.NAME);
    }
    Report report = new Report(rows, threads);
    try (Engine teraleaf = TeraleafEngine.open(workspace.dataFolder(TeraleafEngine.NAME), threads);
        Engine duckDb = DuckDbEngine.open(workspace.dataFolder(DuckDbEngine.NAME), threads)) {
      if (measuresLoad) {
        measureLoad(workspace, teraleaf, duckDb, report);
      }
      for (Case work : cases) {
        workspace.ensureLoaded(duckDb, work.table);
        workspace.ensureLoaded(teraleaf, work.table);
      }
      measureQueries(teraleaf, duckDb, report);
      System.out.printf(
          "%n%s%n%s rows, seed %d, %d threads each, DuckDB %s. Queries are warm medians with equal"
              + " answers.%nMachine: %s.%n",
          report.markdown(),
          Figures.count((double) rows),
          seed,
          threads,
          Sql.value(duckDb.connection(), "SELECT version()"),
          Machine.describe());
    }
    if (!keep) {
      workspace.discardAll();
    }
    return 0;
  }

  private void measureLoad(Workspace workspace, Engine teraleaf, Engine duckDb, Report report)
      throws IOException, SQLException {
    // DuckDB goes first because it leaves no background work to slow the other down.
    double duckDbSeconds = workspace.load(duckDb, Table.TRADE);
    double seconds = workspace.load(teraleaf, Table.TRADE);
    if (cases.contains(Case.LOAD)) {
      report.addSpeed(Case.LOAD, seconds, duckDbSeconds);
    }
    if (cases.contains(Case.SIZE)) {
      report.addSize(
          Folders.sizeBytes(teraleaf.folder()),
          Files.size(workspace.csv(Table.TRADE)),
          Folders.sizeBytes(duckDb.folder()));
    }
    requireSameTrades(teraleaf, duckDb);
  }

  /** Reads every column, so that a fast or small load cannot be one that lost something. */
  private static void requireSameTrades(Engine teraleaf, Engine duckDb) throws SQLException {
    String summary =
        "SELECT SUM(id), COUNT(DISTINCT stock_symbol), SUM(shares), SUM(share_price),"
            + " SUM(MINUTE(trade_time)), SUM(MICROSECOND(trade_time) % 1000000) FROM trade";
    requireEqual(
        summary, Sql.rows(teraleaf.connection(), summary), Sql.rows(duckDb.connection(), summary));
  }

  private void measureQueries(Engine teraleaf, Engine duckDb, Report report)
      throws SQLException, InterruptedException {
    BigDecimal medianPrice = Trades.medianPrice(seed, rows);
    for (Case work : cases) {
      Optional<String> text = work.query(medianPrice);
      if (text.isEmpty()) {
        continue;
      }
      try (BareKernel kernel = work == Case.COUNT ? new BareKernel(seed, rows, threads) : null) {
        measureQuery(work, text.get(), teraleaf, duckDb, kernel, report);
      }
    }
  }

  private void measureQuery(
      Case work,
      String query,
      Engine teraleaf,
      Engine duckDb,
      @Nullable BareKernel kernel,
      Report report)
      throws SQLException, InterruptedException {
    System.err.println(query);
    var ours = new Timing<>(warmUp(), () -> Sql.rows(teraleaf.connection(), query));
    var theirs = new Timing<>(warmUp(), () -> Sql.rows(duckDb.connection(), query));
    Timing<LongBuffer> bare = kernel == null ? null : new Timing<>(warmUp(), kernel::countAll);
    requireEqual(query, ours.answer(), theirs.answer());
    Timing.measure(measured(), bare == null ? List.of(ours, theirs) : List.of(ours, theirs, bare));
    print(teraleaf, ours);
    print(duckDb, theirs);

    if (kernel != null && bare != null) {
      requireEqual("the bare kernel", kernel.topTen(bare.answer()), theirs.answer());
      report.addCount(ours.seconds(), theirs.seconds(), bare.seconds());
    } else {
      report.addSpeed(work, ours.seconds(), theirs.seconds());
    }
    if (profile) {
      System.err.println(Sql.profile(teraleaf.connection(), query).indent(2));
    }
  }

  private static void print(Engine engine, Timing<?> timing) {
    System.err.printf(
        "  %-8s %s, median of %d%n",
        engine.name(), Figures.duration(timing.seconds()), timing.runs());
  }

  private Duration warmUp() {
    return Duration.ofSeconds(warmUpSeconds);
  }

  private Duration measured() {
    return Duration.ofSeconds(measureSeconds);
  }

  private static void requireEqual(
      String work, List<List<String>> ours, List<List<String>> theirs) {
    if (!ours.equals(theirs)) {
      throw new IllegalStateException(
          "Answers differ for %s%nTeraleaf: %s%nDuckDB:   %s".formatted(work, ours, theirs));
    }
  }
}
