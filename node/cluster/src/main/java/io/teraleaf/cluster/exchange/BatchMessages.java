package io.teraleaf.cluster.exchange;

import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Batches on a channel: a message for each, and an empty one at the end. */
public final class BatchMessages {
  /** A batch of long strings may be a small view until it is written out, so it goes in pieces. */
  public static final int MAX_BATCH_BYTES = 4 << 20;

  private static final int HEADROOM_BYTES = 1024;

  private BatchMessages() {}

  public static void send(Channel channel, Batch rows) {
    for (Batch piece : rows.split(MAX_BATCH_BYTES)) {
      long expectedBytes = Math.min(piece.sizeBytes(), Channel.MAX_MESSAGE_BYTES);
      ByteWriter message = new ByteWriter((int) expectedBytes + HEADROOM_BYTES);
      VectorCodec.writeBatch(message, piece);
      channel.send(message);
    }
  }

  public static void sendEnd(Channel channel) {
    channel.send(new ByteWriter(0));
  }

  /** Null at the end. */
  public static @Nullable Batch receive(Channel channel) {
    ByteReader message = channel.receive();
    return message.remaining() == 0 ? null : VectorCodec.readBatch(message);
  }
}
