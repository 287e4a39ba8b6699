package io.teraleaf.e2e.bench.ingest;

import static java.util.Objects.requireNonNull;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** Measures what indexes cost an insert stream. The report goes to stdout, progress to stderr. */
@Command(
    name = "ingest",
    description = "Measures inserts under full and partial indexes, beside PostgreSQL.")
public final class IngestBenchmark extends Benchmark {
  private static final int TURNS = 5;

  @Option(
      names = "--rows",
      converter = RowCount.class,
      description = "Rows for INSERT ... SELECT, as 500k or 10m.")
  long rows = 10_000_000;

  @Option(
      names = "--statements",
      converter = RowCount.class,
      description = "Single statements, which follow those rows.")
  long statements = 50_000;

  @Option(
      names = "--postgres",
      paramLabel = "FOLDER",
      showDefaultValue = Visibility.NEVER,
      description = "PostgreSQL's programs. Default: Debian's.")
  @Nullable Path postgres;

  @Option(names = "--no-peer", description = "Leave PostgreSQL out.")
  boolean noPeer;

  private final Findings findings = new Findings();
  private final Map<Indexing, Double> bulkRates = new EnumMap<>(Indexing.class);
  private final Map<Indexing, Double> singleRates = new EnumMap<>(Indexing.class);
  private final Set<List<List<String>>> answers = new HashSet<>();

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Path programs = noPeer || postgres != null ? postgres : PostgresServer.findPrograms();
    Path files = folder().resolve("ingest");
    Folders.delete(files);
    measureTeraleaf(files);
    Folders.delete(files);
    if (!noPeer) {
      measurePostgres(requireNonNull(programs), files);
      Folders.delete(files);
    }
    if (answers.size() != 1) {
      throw new IllegalStateException("The tables give different answers: " + answers);
    }
    System.out.printf(
        "%n%s%n%s rows and %s single statements, seed %d. All tables give equal answers.%nMachine: %s.%n",
        findings.markdown(),
        Figures.count((double) rows),
        Figures.count((double) statements),
        seed,
        Machine.describe());
    return 0;
  }

  private void measureTeraleaf(Path files) throws IOException, InterruptedException, SQLException {
    try (NodeProcess node =
            NodeProcess.start(NodeCommand.of(Checkout.launcher(), files.resolve("teraleaf")));
        Connection connection = node.connect();
        Connection second = node.connect()) {
      Sql.execute(
          connection,
          "CREATE DATABASE bench",
          "USE bench",
          "CREATE TABLE source" + Ingest.DEFINITION);
      Sql.execute(second, "USE bench");
      Sql.loadCsv(connection, "source", Ingest.source(seed, rows));
      Sql.execute(connection, "OPTIMIZE TABLE source FULL");
      Ingest ingest = new Ingest(connection, seed, rows);
      TeraleafIngest timed = new TeraleafIngest(connection, second, ingest, rows);
      inTurns(
          "INSERT … SELECT",
          rows,
          (indexing, _) -> timed.bulk(indexing),
          indexing -> indexing.bulkTarget,
          bulkRates);
      timed.addExtension(findings);
      long each = statementsEachTurn();
      inTurns(
          "Single statements",
          each,
          (indexing, turn) -> timed.singly(indexing, rows + 1 + turn * each, each),
          indexing -> indexing.singleTarget,
          singleRates);
      for (Indexing indexing : Indexing.values()) {
        answers.add(ingest.answers(indexing));
      }
    }
  }

  private interface Turn {
    TeraleafIngest.Times run(Indexing indexing, int number) throws SQLException;
  }

  /** The first turn is a warm-up. */
  private void inTurns(
      String work,
      long rowsEach,
      Turn turn,
      ToDoubleFunction<Indexing> target,
      Map<Indexing, Double> rates)
      throws SQLException {
    Map<Indexing, double[]> seconds = new EnumMap<>(Indexing.class);
    double[] extendedInserts = new double[TURNS];
    for (int number = 0; number <= TURNS; number++) {
      for (Indexing indexing : Indexing.values()) {
        TeraleafIngest.Times times = turn.run(indexing, number);
        System.err.printf("%s, %s: %s%n", work, indexing.title, Figures.duration(times.seconds()));
        int slot = Math.max(0, number - 1);
        seconds.computeIfAbsent(indexing, _ -> new double[TURNS])[slot] = times.seconds();
        if (indexing == Indexing.EXTENDED) {
          extendedInserts[slot] = times.insertSeconds();
        }
      }
    }
    seconds.forEach((indexing, times) -> rates.put(indexing, rowsEach / Figures.median(times)));
    // The machine's speed drifts, so each time is compared with the key-only one of its own turn.
    double[] keyOnly = requireNonNull(seconds.get(Indexing.KEY_ONLY));
    seconds.forEach((indexing, times) -> {
      int turnShown = medianTurn(times, keyOnly);
      if (indexing != Indexing.KEY_ONLY) {
        findings.addRate(
            work + ", " + indexing.title,
            rowsEach / times[turnShown],
            "key only",
            rowsEach / keyOnly[turnShown],
            target.applyAsDouble(indexing));
      }
      if (indexing == Indexing.EXTENDED) {
        turnShown = medianTurn(extendedInserts, keyOnly);
        findings.addRate(
            "The same, up to the last insert",
            rowsEach / extendedInserts[turnShown],
            "key only",
            rowsEach / keyOnly[turnShown]);
      }
    });
  }

  /** The turn with the median ratio. */
  private static int medianTurn(double[] seconds, double[] baseline) {
    return IntStream.range(0, TURNS)
        .boxed()
        .sorted(Comparator.comparingDouble(turn -> seconds[turn] / baseline[turn]))
        .toList()
        .get(TURNS / 2);
  }

  private void measurePostgres(Path programs, Path files)
      throws IOException, InterruptedException, SQLException {
    try (PostgresServer server = PostgresServer.start(programs, files);
        Connection connection = server.connect()) {
      String peer = "PostgreSQL " + Sql.value(connection, "SHOW server_version").split(" ", -1)[0];
      Sql.execute(connection, "CREATE UNLOGGED TABLE source" + Ingest.DEFINITION);
      server.loadCsv("source", Ingest.source(seed, rows));
      Sql.execute(connection, "VACUUM (FREEZE, ANALYZE) source");
      Ingest ingest = new Ingest(connection, seed, rows);
      for (Indexing indexing : List.of(Indexing.KEY_ONLY, Indexing.FULL)) {
        ingest.create(indexing);
        Sql.execute(connection, "CHECKPOINT");
        long started = System.nanoTime();
        ingest.insertBulk(indexing, _ -> {});
        findings.addRate(
            "INSERT … SELECT, " + indexing.title,
            requireNonNull(bulkRates.get(indexing)),
            peer,
            rows / TeraleafIngest.secondsSince(started),
            indexing == Indexing.FULL ? 10 : 3);
        started = System.nanoTime();
        ingest.insertSingly(indexing, rows + 1, statements, _ -> {});
        findings.addRate(
            "Single statements, " + indexing.title,
            requireNonNull(singleRates.get(indexing)),
            peer,
            statements / TeraleafIngest.secondsSince(started));
        answers.add(ingest.answers(indexing));
        Sql.execute(connection, "DROP TABLE " + indexing.table());
      }
    }
  }

  private long statementsEachTurn() {
    return Math.max(1, statements / TURNS);
  }
}
