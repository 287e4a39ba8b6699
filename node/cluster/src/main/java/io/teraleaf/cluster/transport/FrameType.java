package io.teraleaf.cluster.transport;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;

/**
 * The first byte of a frame after the handshake. The channel's number follows in eight bytes.
 * Changing this order changes the protocol.
 */
enum FrameType {
  HEARTBEAT,
  /** Opens a channel with a whole message. */
  OPEN,
  /** Opens a channel with the start of a message. */
  OPEN_PART,
  /** A whole message, or the end of one. */
  MESSAGE,
  /** As {@link #MESSAGE}, and the sender has left the channel. */
  ANSWER,
  /** Bytes of a message that goes on. */
  PART,
  /** A count of further bytes that the peer may send. */
  CREDIT,
  /** The sender has left the channel. */
  CLOSE,
  /** The sender has left the channel with an error number and a message. */
  FAILURE;

  static final int HEADER_BYTES = 1 + Long.BYTES;
  private static final List<FrameType> ALL = List.of(values());

  static FrameType read(ByteReader in) {
    int code = in.readByte();
    if (code >= ALL.size()) {
      throw new IllegalArgumentException("unknown frame type " + code);
    }
    return ALL.get(code);
  }

  byte[] header(long channel) {
    ByteWriter out = new ByteWriter(HEADER_BYTES);
    out.writeEnum(this);
    out.writeLong(channel);
    return out.array();
  }
}
