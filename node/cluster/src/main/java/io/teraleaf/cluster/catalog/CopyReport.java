package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/**
 * What a leaf tells the leader of one of its copies.
 *
 * @param epoch that in which it is or was the primary in this life; 0 if it never was
 * @param lastEpoch with {@code lastSequence}, the last record of its log
 * @param readableFrom the oldest timestamp that it could serve as the primary
 */
public record CopyReport(
    PartitionId partition,
    State state,
    long epoch,
    long lastEpoch,
    long lastSequence,
    long readableFrom) {

  /** Sent by position, so new states go last. */
  public enum State {
    /** Being made, recovered or replaced. */
    OPENING,
    /** Open, and fit to be promoted if it is in sync. */
    FOLLOWING,
    /** Named as the primary, and bringing its followers level. */
    STARTING,
    PRIMARY,
    /** As FOLLOWING, and it will never serve {@code epoch} again, so no lease need run out. */
    RESIGNED,
    /** Missing or unreadable. It serves nothing until a primary has replaced it. */
    DAMAGED
  }

  public boolean isPromotable() {
    return state == State.FOLLOWING || state == State.RESIGNED;
  }

  public void write(ByteWriter out) {
    partition.write(out);
    out.writeEnum(state);
    out.writeLongCount(epoch);
    out.writeLongCount(lastEpoch);
    out.writeLongCount(lastSequence);
    out.writeLong(readableFrom);
  }

  public static CopyReport read(ByteReader in) {
    return new CopyReport(
        PartitionId.read(in),
        in.readEnum(State.class),
        in.readLongCount(),
        in.readLongCount(),
        in.readLongCount(),
        in.readLong());
  }
}
