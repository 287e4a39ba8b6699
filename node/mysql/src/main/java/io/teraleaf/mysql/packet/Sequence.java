package io.teraleaf.mysql.packet;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;

/** The count of frames within a command, which both directions share. */
public final class Sequence {
  private byte next;
  private boolean lost;

  void restart() {
    next = 0;
  }

  byte take() {
    return next++;
  }

  void expect(byte number) {
    lost |= number != next;
    next = (byte) (number + 1);
    if (lost) {
      throw new SqlException(ErrorCode.PACKETS_OUT_OF_ORDER, "Got packets out of order");
    }
  }

  /** Whether a frame came out of order, after which no byte from the client can be trusted. */
  public boolean isLost() {
    return lost;
  }
}
