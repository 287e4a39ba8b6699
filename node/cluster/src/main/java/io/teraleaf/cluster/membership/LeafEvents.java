package io.teraleaf.cluster.membership;

/** What the aggregator's transactions are told and asked on behalf of its leaves. */
public interface LeafEvents {
  /** No statement reads below this, now or later. */
  long oldestTimestampInUse();

  void leafJoined();

  void leafLost();

  /** Told as {@link WriteStep#onWait} is. Throws if the wait is to end. */
  void waiting(long transaction);
}
