package io.teraleaf.storage.log;

import java.util.List;

/**
 * Takes a log's new records to the other copies. Only the thread that has the log's turn calls it.
 */
public interface LogShipping {
  /** Throws if the log is to take no more records. */
  void requireOpen();

  /** Never throws, and tells whether any record may have left the node. */
  boolean send(List<LogRecord> records);

  /**
   * Waits until every copy that could be promoted has synced what was sent. After a failure,
   * nothing that this copy has applied may be shown to anyone.
   */
  void awaitSynced();

  /** The log could not be written. If {@code sent}, it must take no more records in this epoch. */
  void onWriteFailure(boolean sent);
}
