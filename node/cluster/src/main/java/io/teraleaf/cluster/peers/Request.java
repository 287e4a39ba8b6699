package io.teraleaf.cluster.peers;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.function.Consumer;

/**
 * The first byte of a channel between nodes. The arguments of the {@code Leaf} method of the same
 * name follow. Changing this order changes the protocol.
 */
public enum Request {
  /** The first on each connection, from its dialer: who the two ends are, and whom they know. */
  INTRODUCE,
  /** From every node to the leader. */
  HEARTBEAT,
  /** From the leader, which wants a heartbeat now. */
  WAKE,
  /** This and the next four go to the leader; see {@code LeaderCalls}. */
  SWAP_CATALOG,
  CHANGE_IN_SYNC,
  EXCHANGE_CLOCKS,
  AWAIT_NODES,
  VIEW,
  /** From a leaf, with a transaction that waits for a lock. A failure ends the wait. */
  WAITING,
  /** From a leaf, with the id of rows that are on offer, and whether its fragment wants them. */
  INPUT,

  RUN,
  SUPPLY,
  OPTIMIZE,
  BUILD_INDEX,
  VERIFY_UNIQUE,
  COVERAGE,
  STATS,
  SEGMENTS,
  USAGE,
  COLUMN_USAGE,
  SAMPLE,
  APPEND,
  WRITE,
  LOCK,
  DELETE,
  LOCK_KEYS,
  FIND_KEYS,
  UNDO_FROM,
  WAITS,
  INTERRUPT,
  WRITE_OUT,
  PREPARE,
  COMMIT,
  COMMIT_PREPARED,
  ABORT,
  OUTCOME,
  SYNC_OUTCOMES,
  /** Between aggregators: for whom one of the receiver's transactions waits. */
  READ_WAIT,
  /** Between aggregators: names one of the receiver's transactions as a deadlock's victim. */
  BREAK_WAIT,

  /** From a primary to a follower: a stream of log records, or of a whole copy. */
  FOLLOW,
  /** From a primary to a follower: one segment. */
  SEGMENT_FILE,
  /** From a primary to a follower: segments that it sent and no record will name. */
  WITHDRAW_SEGMENTS,
  /** From a follower that is short of memory to its primary. */
  FLUSH_BUFFER,
  /** Between the seats of aggregators. */
  CONSENSUS,
  /** To the leader, about an AUTO_INCREMENT counter. */
  SEQUENCE,
  /** Between aggregators: waits for those who wrote to an earlier version of a table. */
  OLDER_WRITERS,
  /** To the leader, about a lock of GET_LOCK. */
  NAMED_LOCK,
  /** Between aggregators: whether a table lock must still wait for one of the receiver's users. */
  TABLE_USERS,
  /** This and the next two are between aggregators, about the statements that each has run. */
  STATEMENT_SHAPES,
  SLOW_STATEMENTS,
  FLUSH_WORKLOAD,
  /** Between aggregators: what the receiver's connections are doing. */
  PROCESSES,
  /** Between aggregators: stops one of the receiver's connections, or its statement. */
  KILL,
  /** From an aggregator to a primary: a partition's files for a backup. */
  EXPORT;

  private static final List<Request> ALL = List.of(values());

  public static Request read(ByteReader in) {
    int code = in.readByte();
    if (code >= ALL.size()) {
      throw new SqlException(ErrorCode.UNKNOWN_COMMAND, "Unknown node request " + code);
    }
    return ALL.get(code);
  }

  public ByteWriter with(Consumer<ByteWriter> arguments) {
    ByteWriter out = new ByteWriter();
    out.writeEnum(this);
    arguments.accept(out);
    return out;
  }

  public SqlException unexpected() {
    return new SqlException(ErrorCode.UNKNOWN_COMMAND, "Unexpected node request " + this);
  }
}
