package io.teraleaf.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.load.Loader;
import io.teraleaf.execution.load.WriteThreads;
import io.teraleaf.sql.statement.Statement;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/**
 * A file for LOAD DATA, through the splitter and the conversions. Its first byte picks a layout.
 */
final class LoadTarget implements Target {
  private record Layout(String clauses, String sample) {}

  private static final String ROW = "1,-2.50,1e3,é,2026-01-31,2026-01-31 12:00:00.5,-1:02:03,a,[1]";
  private static final String QUOTED =
      "\"7\",\\N,NULL,\"a\"\"\\n\n\",20260131,\\N,\\N,\"b\",\"{}\"";
  private static final String CSV = "FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ";
  private static final List<Layout> LAYOUTS =
      List.of(
          new Layout("", (ROW.replace(',', '\t') + "\n").repeat(2)),
          new Layout(CSV + "IGNORE 1 LINES", "\ufeffheader\r\n" + ROW + "\r\n" + QUOTED),
          new Layout(CSV + "ESCAPED BY '\"' LINES TERMINATED BY '\\r'", ROW + "\r" + ROW),
          new Layout("CHARACTER SET latin1 " + CSV, ROW + "\n" + QUOTED + "\n"),
          new Layout(
              "FIELDS TERMINATED BY '||' LINES STARTING BY '>>' TERMINATED BY '|>|'",
              ("x>>" + ROW.replace(",", "||") + "|>|").repeat(2)),
          new Layout(CSV + "LINES TERMINATED BY ','", ROW + "," + ROW));

  private final Loader loader =
      new Loader(
          (_, _) -> {
            throw new AssertionError("There is no SET clause");
          },
          new WriteThreads(1));
  private final List<Statement.LoadData> loads = new ArrayList<>();

  LoadTarget() {
    PlanningSession session = new PlanningSession();
    session.plan(
        """
        CREATE TABLE t (n INT NOT NULL, d DECIMAL(30, 2), f DOUBLE, s VARCHAR(20), day DATE,
          at DATETIME(3), tm TIME, e ENUM('a', 'b'), j JSON)
        """);
    for (Layout layout : LAYOUTS) {
      String sql = "LOAD DATA LOCAL INFILE 'f' INTO TABLE t " + layout.clauses();
      loads.add((Statement.LoadData) session.plan(sql));
    }
  }

  @Override
  public boolean read(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    EvaluationContext context =
        new EvaluationContext(
            new Bindings(List.of(), List.of(), 0, "UTC"), new Warnings(), CompileMode.NEVER);
    LongAdder received = new LongAdder();
    try {
      long rows =
          loader.load(
              loads.get(Math.floorMod(input[0], loads.size())),
              new ByteArrayInputStream(input, 1, input.length - 1),
              context,
              batch -> received.add(RandomColumns.rows(batch).size()));
      if (rows != received.sum()) {
        throw new AssertionError(rows + " rows were counted, and " + received + " arrived");
      }
      return rows > 0;
    } catch (SqlException error) {
      return Trial.refused(error);
    }
  }

  @Override
  public List<byte[]> seeds() {
    return IntStream.range(0, LAYOUTS.size())
        .mapToObj(index -> ((char) index + LAYOUTS.get(index).sample()).getBytes(UTF_8))
        .toList();
  }

  @Override
  public int repeatableRuns() {
    return 3000;
  }
}
