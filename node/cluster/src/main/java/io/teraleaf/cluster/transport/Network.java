package io.teraleaf.cluster.transport;

import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.function.Function;

/** Ordered links that carry frames between nodes. Failures are {@link SqlException}s. */
public interface Network extends AutoCloseable {
  /** One end of a link. No method blocks, and any thread may call them. */
  interface Link {
    String remoteHost();

    /** Queues one frame: the header followed by a range of the body. Both are copied. */
    void send(byte[] header, byte[] body, int from, int length);

    /** Closes the link after the queued frames. */
    void close();
  }

  /** Hears of a link's events one at a time, and must not block. */
  interface Receiver {
    /** The link is closed when the peer announces a larger frame than this. */
    int maxFrameBytes();

    void onFrame(byte[] frame);

    /** Called at the network's heartbeat interval, which is the transport's only clock. */
    void onTick();

    void onClosed(String reason);

    /** The link is closed for a reason that trying again will not cure. */
    default void onRefused(SqlException refusal) {
      onClosed(refusal.getMessage());
    }
  }

  /** Accepts links until the network is closed, and gives the address with its actual port. */
  Address listen(Address address, Function<Link, Receiver> accept);

  /** The addresses that a host name stands for at present: at least one. */
  default List<Address> resolve(Address address) {
    return List.of(address);
  }

  /** Blocks until the link is made and has its receiver. */
  void connect(Address address, Function<Link, Receiver> connected);

  /** Stops listening and closes every link. */
  @Override
  void close();
}
