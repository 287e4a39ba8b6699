package io.teraleaf.server.session;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;

/** Bounds the prepared statements of a node, which live as long as their clients like. */
public final class PreparedQuota {
  /** An estimate of a statement's text, plans and column definitions. */
  private static final long BASE_BYTES = 4096;

  private static final long BYTES_PER_CHARACTER = 16;

  private final int maxStatements;
  private final MemoryBudget memory;
  private int count;

  public PreparedQuota(int maxStatements, MemoryBudget memory) {
    this.maxStatements = maxStatements;
    this.memory = memory;
  }

  public synchronized int count() {
    return count;
  }

  synchronized void acquire(String sql) {
    if (count == maxStatements) {
      throw new SqlException(
          ErrorCode.TOO_MANY_PREPARED_STATEMENTS,
          "Can't create more than max_prepared_stmt_count statements (current value: %d)"
              .formatted(maxStatements));
    }
    reserve(sql);
    count++;
  }

  synchronized void release(String sql) {
    free(sql);
    count--;
  }

  /** For the plans of a procedure's body, which take room but count as no statement. */
  void reserve(String sql) {
    memory.reserve(bytesOf(sql));
  }

  void free(String sql) {
    memory.release(bytesOf(sql));
  }

  private static long bytesOf(String sql) {
    return BASE_BYTES + BYTES_PER_CHARACTER * sql.length();
  }
}
