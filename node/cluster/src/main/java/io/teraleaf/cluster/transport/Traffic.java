package io.teraleaf.cluster.transport;

import java.util.concurrent.atomic.LongAdder;

/** The bytes that a node has exchanged with authenticated peers. */
public final class Traffic {
  final LongAdder sent = new LongAdder();
  final LongAdder received = new LongAdder();

  public long sentBytes() {
    return sent.sum();
  }

  public long receivedBytes() {
    return received.sum();
  }
}
