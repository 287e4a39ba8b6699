package io.teraleaf.e2e.bench.scale;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** A node with default settings and a table three times as large as the memory that it may use. */
final class BeyondMemory {
  private static final int TABLE_TO_LIMIT = 3;

  /** A load has a row for this many bytes of the limit, which makes it about as large. */
  private static final int LIMIT_BYTES_PER_LOADED_ROW = 200;

  private static final int SCANS = 3;

  private final MemoryCgroup cgroup;
  private final RandomDocuments documents;
  private final SplittableRandom random;
  private final Duration warmUp;
  private final Duration measure;
  private final Findings findings;

  BeyondMemory(
      MemoryCgroup cgroup, long seed, Duration warmUp, Duration measure, Findings findings) {
    this.cgroup = cgroup;
    this.warmUp = warmUp;
    this.measure = measure;
    this.findings = findings;
    documents = new RandomDocuments(seed);
    random = new SplittableRandom(seed);
  }

  void run(NodeCommand command) throws IOException, InterruptedException, SQLException {
    try (RestartableNode node = new RestartableNode(command);
        MemoryCgroup.Watch watch = cgroup.watch()) {
      long bytes = load(node);
      scan(node, bytes);
      seek(node, "Seek by primary key", "id", 0);
      seek(node, "Seek by a hash key on random values", "code", 1);
      long started = System.nanoTime();
      Sql.execute(node.connection(), "OPTIMIZE TABLE document FULL");
      addRate("Merging all of it", bytes, secondsSince(started));
      findings.addFigure(
          "From kill -9 to the first full scan",
          Figures.duration(node.restart(true, RandomDocuments.TOTALS, documents.totals())),
          "");
      if (cgroup.kills() > 0) {
        throw new IllegalStateException("The kernel has killed a process for lack of memory");
      }
      findings.addFigure(
          "Peak memory apart from the page cache",
          Figures.bytes(watch.peakAnonymousBytes()),
          "with it " + Figures.bytes(watch.peakBytes()) + "; nothing was killed");
    } catch (SQLException | IOException e) {
      if (cgroup.kills() > 0) {
        throw new IOException("The kernel has killed the node for lack of memory", e);
      }
      throw e;
    }
  }

  /** Gives the size of the segments. */
  private long load(RestartableNode node) throws SQLException {
    Sql.execute(node.connection(), "CREATE TABLE " + RandomDocuments.DEFINITION);
    long started = System.nanoTime();
    long bytes = 0;
    while (bytes < TABLE_TO_LIMIT * cgroup.limitBytes()) {
      Sql.loadCsv(
          node.connection(),
          "document",
          documents.next(cgroup.limitBytes() / LIMIT_BYTES_PER_LOADED_ROW));
      bytes =
          Long.parseLong(
              Sql.value(
                  node.connection(),
                  "SELECT data_length FROM information_schema.tables WHERE table_name = 'document'"));
      System.err.println("Loaded " + Figures.bytes(bytes));
    }
    addRate(
        "Loading %s under a memory limit of %s"
            .formatted(Figures.bytes(bytes), Figures.bytes(cgroup.limitBytes())),
        bytes,
        secondsSince(started));
    return bytes;
  }

  private void scan(RestartableNode node, long bytes) throws SQLException {
    double[] seconds = new double[SCANS];
    for (int scan = 0; scan < SCANS; scan++) {
      long started = System.nanoTime();
      node.require(RandomDocuments.TOTALS, documents.totals());
      seconds[scan] = secondsSince(started);
    }
    addRate("Scanning all of its text", bytes, Figures.median(seconds));
  }

  private void seek(RestartableNode node, String work, String column, int place)
      throws InterruptedException, SQLException {
    Timing<?> timing =
        Timing.of(
            warmUp,
            () -> {
              List<String> row = documents.row(random.nextLong(documents.rows()) + 1);
              node.require(
                  "SELECT * FROM document WHERE " + column + " = " + row.get(place), List.of(row));
            });
    Timing.measure(measure, List.of(timing));
    findings.addFigure(
        work, Figures.duration(timing.seconds()), "median of " + timing.runs() + " random rows");
  }

  private void addRate(String work, long bytes, double seconds) {
    findings.addFigure(
        work,
        Figures.count(documents.rows() / seconds) + " rows/s",
        Figures.bytes((long) (bytes / seconds)) + "/s");
  }

  private static double secondsSince(long startedNanos) {
    return (System.nanoTime() - startedNanos) / 1e9;
  }
}
