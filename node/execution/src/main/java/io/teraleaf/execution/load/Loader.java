package io.teraleaf.execution.load;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs LOAD DATA up to the table's door. The calling thread reads the file and finds its fields;
 * other threads decode and convert them and call the sink.
 */
public final class Loader {
  private final StrictEvaluator.Engine engine;
  private final WriteThreads threads;

  public Loader(StrictEvaluator.Engine engine, WriteThreads threads) {
    this.engine = engine;
    this.threads = threads;
  }

  /**
   * Gives the sink every row of the file, and counts them. After a failure, which names the first
   * bad line, the sink gets no more and the caller must undo what it got.
   */
  public long load(
      Statement.LoadData load, InputStream file, EvaluationContext context, RowSink sink) {
    new TableColumns(load.table(), context.bindings())
        .checkDefaults(givenColumns(load), context.warnings());
    try (MemoryBudget memory = context.memory().child("a line of the file", Long.MAX_VALUE);
        var pipeline =
            new BatchPipeline<>(threads, () -> new ChunkConverter(load, engine, context), sink)) {
      ChunkReader reader =
          new ChunkReader(
              startsWithBytes(load) ? file : FileSignature.openText(file, load),
              load.format(),
              load.fields().size(),
              ChunkReader.WINDOW_BYTES,
              memory);
      long rows = feed(load, reader, pipeline);
      if (reader.sawMixedEndings()) {
        context
            .warnings()
            .warn(
                ErrorCode.DATA_TRUNCATED,
                "Some lines of '%s' end with \\r\\n and some with \\n; no such \\r was kept"
                    .formatted(load.fileName()));
      }
      return rows;
    } catch (IOException e) {
      throw new SqlException(
          ErrorCode.STORAGE_FAILURE, "Cannot read '" + load.fileName() + "': " + e.getMessage(), e);
    }
  }

  private static long feed(
      Statement.LoadData load, ChunkReader reader, BatchPipeline<ChunkConverter> pipeline)
      throws IOException {
    long rows = 0;
    try {
      for (Chunk next = reader.next(); next != null; next = reader.next()) {
        Chunk chunk = next;
        rows += chunk.rows;
        pipeline.submit(chunk.data.length, converter -> converter.convert(chunk));
      }
    } catch (MalformedLine malformed) {
      // A bad value on an earlier line comes first.
      pipeline.finish();
      throw new LoadErrors(load).of(malformed);
    }
    pipeline.finish();
    return rows;
  }

  private static List<Integer> givenColumns(Statement.LoadData load) {
    return Stream.concat(
            load.fields().stream().flatMap(field -> field.column().stream().boxed()),
            load.computed().stream().map(ComputedColumn::column))
        .toList();
  }

  /** Then any first bytes may be data. */
  private static boolean startsWithBytes(Statement.LoadData load) {
    SqlType type = load.fields().getFirst().type();
    return type.isString() && type.collation() == Collation.BINARY;
  }
}
