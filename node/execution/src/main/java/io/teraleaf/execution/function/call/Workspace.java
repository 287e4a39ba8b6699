package io.teraleaf.execution.function.call;

import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.execution.expression.EvaluationContext;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** What one thread needs to evaluate a statement's expressions. */
public final class Workspace {
  /** Memory is charged in steps of this size, so that ordinary batches never touch the budget. */
  private static final long STEP_BYTES = 1 << 20;

  /** While a buffer doubles, the old and the new one take three times what is in use. */
  private static final int CHARGE_PER_BYTE = 3;

  private final EvaluationContext context;
  private final Warnings warnings;
  private @Nullable ZoneId zone;
  private long builtBytes;
  private long chargedBytes;

  public Workspace(EvaluationContext context, Warnings warnings) {
    this.context = context;
    this.warnings = warnings;
  }

  public EvaluationContext context() {
    return context;
  }

  public void warn(ErrorCode code, String message) {
    warnings.warn(code, message);
  }

  public void warnOfDivisionByZero() {
    if (context.bindings().mode().has(SqlMode.Flag.ERROR_FOR_DIVISION_BY_ZERO)) {
      warn(ErrorCode.DIVISION_BY_ZERO, "Division by 0");
    }
  }

  /** The connection's time zone. */
  public ZoneId zone() {
    if (zone == null) {
      zone = Temporals.zone(context.bindings().timeZone());
    }
    return zone;
  }

  public TemporalParser newTemporalParser() {
    return new TemporalParser(zone(), context.bindings().dateOrder());
  }

  /** When the statement began, in the connection's time zone. */
  public long localMicros() {
    return Temporals.fromUtc(context.bindings().statementMicros(), zone());
  }

  /** Accounts for bytes about to be added to a buffer; fails if the statement has no room. */
  public void chargeGrowing(long bytes) {
    charge(CHARGE_PER_BYTE * bytes);
  }

  /** Accounts for vectors that are held while the rest of the batch is computed. */
  public void chargeVectors(int vectors, int rows) {
    charge((long) vectors * rows * Long.BYTES);
  }

  private void charge(long bytes) {
    builtBytes += bytes;
    if (builtBytes - chargedBytes >= STEP_BYTES) {
      context.memory().reserve(builtBytes - chargedBytes);
      chargedBytes = builtBytes;
    }
  }

  /** Gives back what the last batch was charged. */
  public void releaseBatch() {
    if (chargedBytes > 0) {
      context.memory().release(chargedBytes);
    }
    builtBytes = 0;
    chargedBytes = 0;
  }
}
