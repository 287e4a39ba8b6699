package io.teraleaf.cluster.consensus;

import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * An aggregator's seat in the group that keeps the cluster's state. Only the leader reads or writes
 * it, and tells the other nodes itself. Any thread may call any method.
 */
public interface Consensus extends AutoCloseable {
  int MAX_VALUE_BYTES = 64 << 20;

  /** Fails with error 1153 for a value that no term would take. */
  static void requireFits(String name, byte[] value) {
    if (value.length > MAX_VALUE_BYTES) {
      throw new SqlException(
          ErrorCode.PACKET_TOO_LARGE,
          "The cluster's %s would take %d bytes, and the limit is %d"
              .formatted(name, value.length, MAX_VALUE_BYTES));
    }
  }

  /** Opens a node's seat. */
  interface Factory {
    /**
     * The only voter of a group has its term on return. A folder that has a cluster id and no seat
     * is damaged, so the id must be stored only afterwards.
     *
     * @param founding whether to start a group of this node alone, unless the folder has a group.
     *     Otherwise a new seat waits for a leader to add it
     * @param onChange runs whenever the leader may have changed, and must not block
     */
    Consensus open(NodeFolder folder, Peers peers, boolean founding, Runnable onChange);
  }

  /**
   * One unbroken time as the leader. Once it is over, every call that could change or confirm
   * anything fails with error 1429, and so does one that cannot reach a majority in time.
   */
  interface Term {
    /** Rises from one term to the next. */
    long number();

    /** The value that this or an earlier term has last written. It must not be changed. */
    Optional<byte[]> read(String name);

    /**
     * Returns once a majority has it. Error 1429 ends the term, as the write may yet take effect.
     * Any other, for a value that is too large or a sole voter's full disk, has changed nothing.
     */
    void write(String name, byte[] value);

    /** Returns only if no later term had begun when it was called. Writes nothing. */
    void confirm();

    /** While they change, both the old and the new, as a majority of each is needed. */
    List<UUID> voters();

    /**
     * Brings the new voters up to date first. After a failure, {@link #voters} tells the outcome.
     */
    void setVoters(List<UUID> voters);

    /** Ends the term in favour of another voter. After a failure it may go on. */
    void handOver(UUID voter);

    boolean isOver();
  }

  /** Empty unless this node leads and has applied all that earlier terms wrote. */
  Optional<Term> term();

  /** Only a hint. */
  Optional<UUID> leader();

  @Override
  void close();
}
