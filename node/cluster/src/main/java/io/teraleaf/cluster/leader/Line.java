package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.error.SqlException;

/** The way by which a node's heartbeat came. */
interface Line {
  boolean isOpen();

  /** Asks for a heartbeat now. Neither blocks nor fails. */
  void wake();

  /** That of the leader's own node. */
  record InProcess(Runnable waking) implements Line {
    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void wake() {
      waking.run();
    }
  }

  record Remote(Connection connection) implements Line {
    @Override
    public boolean isOpen() {
      return connection.isOpen();
    }

    @Override
    public void wake() {
      try {
        connection.open(Request.WAKE.with(_ -> {})).close();
      } catch (SqlException _) {
        // The node's next heartbeat comes by itself, if it lives.
      }
    }
  }
}
