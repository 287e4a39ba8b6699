package io.teraleaf.execution.compiler;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.sql.expression.Expression;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The shapes that a node has seen, with their heat and, once they are hot, their loops. */
final class LoopCache {
  /** The rows that a shape sees, over all statements, before it is compiled. */
  static final long HOT_ROWS = 200_000;

  /** An evicted shape's class is unloaded once no statement uses it. */
  private static final int MAX_SHAPES = 2048;

  private static final System.Logger LOG = System.getLogger(LoopCache.class.getName());

  private final Cache<Expression, Entry> entries =
      Caffeine.newBuilder().maximumSize(MAX_SHAPES).executor(Runnable::run).build();
  private final Executor background;
  private final AtomicLong compiled = new AtomicLong();

  LoopCache(Executor background) {
    this.background = background;
  }

  Entry entry(Expression shape) {
    return entries.get(shape, Entry::new);
  }

  long compiledCount() {
    return compiled.get();
  }

  final class Entry {
    private final Expression shape;
    private final AtomicLong rowsSeen = new AtomicLong();
    private volatile @Nullable FusedLoop loop;
    private boolean tried;

    private Entry(Expression shape) {
      this.shape = shape;
    }

    /** The loop for a batch of so many rows, or null while there is none. */
    @Nullable FusedLoop loopFor(int rows, CompileMode mode) {
      if (loop == null && mode == CompileMode.ALWAYS) {
        compile();
      } else if (loop == null) {
        long before = rowsSeen.getAndAdd(rows);
        if (before < HOT_ROWS && before + rows >= HOT_ROWS) {
          background.execute(this::compileOrLog);
        }
      }
      return loop;
    }

    private void compileOrLog() {
      try {
        compile();
      } catch (RuntimeException | LinkageError e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "An expression failed to compile and stays interpreted",
            e);
      }
    }

    private synchronized void compile() {
      if (!tried) {
        tried = true;
        loop = LoopCompiler.compile(shape);
        if (loop != null) {
          compiled.incrementAndGet();
        }
      }
    }
  }
}
