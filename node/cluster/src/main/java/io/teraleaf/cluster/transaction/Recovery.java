package io.teraleaf.cluster.transaction;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides on the further tries of one statement that failovers and handovers make fail. */
public final class Recovery {
  private final BooleanSupplier cancelled;
  private @Nullable OutageWait wait;

  public Recovery(BooleanSupplier cancelled) {
    this.cancelled = cancelled;
  }

  /**
   * Tells whether another try may succeed, after waiting until it might. Nothing of the failed try
   * is stored then. If the transaction was rolled back or has ended, the try needs a new one.
   *
   * @param failure of the transaction's last statement, which is closed, or of its commit
   */
  public boolean allowsRetry(Transaction transaction, SqlException failure) {
    Outage outage = transaction.outages().passing();
    if (outage == null
        || (failure.code() != outage.error().code()
            && failure.code() != ErrorCode.TRANSACTION_ROLLED_BACK)) {
      return false;
    }
    transaction.dropSnapshotOfLastStatement();
    if (wait == null) {
      wait = new OutageWait(transaction.routes(), cancelled);
    }
    return wait.awaitNextTry(outage);
  }
}
