package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** On a leaf: one of the aggregator's {@link OfferedInputs}, asked for at the first pull. */
final class RemoteInput implements BatchStream {
  private final Connection connection;
  private final long number;
  private @Nullable Channel channel;
  private boolean closed;
  private boolean finished;

  RemoteInput(Connection connection, long number) {
    this.connection = connection;
    this.number = number;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = finished ? null : BatchMessages.receive(channel());
    finished = batch == null;
    return batch;
  }

  private synchronized Channel channel() {
    if (closed) {
      throw SqlException.interrupted();
    }
    if (channel == null) {
      channel = connection.open(Request.INPUT.with(out -> out.writeLongCount(number)));
    }
    return channel;
  }

  /** Any thread may call this, which ends a pull that is waiting. */
  @Override
  public synchronized void close() {
    closed = true;
    if (channel != null) {
      channel.close();
    }
  }
}
