package io.teraleaf.mysql.packet;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.mysql.handler.Timeouts;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Reads packets. A packet travels in frames: three bytes of length, a sequence number and at most
 * {@link #MAX_FRAME_BYTES} bytes. It ends with the first frame that is not full.
 */
public final class PacketInput {
  static final int HEADER_BYTES = 4;
  static final int MAX_FRAME_BYTES = 0xFF_FFFF;

  /** Memory is taken as bytes arrive, not when a header promises them. */
  private static final int GROWTH_BYTES = 256 << 10;

  private final SocketPipe pipe;
  private final Sequence sequence;
  private final byte[] header = new byte[HEADER_BYTES];
  private Timeouts timeouts = Timeouts.DEFAULT;
  private int frameRemaining;
  private boolean moreFrames;

  public PacketInput(SocketPipe pipe, Sequence sequence) {
    this.pipe = pipe;
    this.sequence = sequence;
  }

  public void setTimeouts(Timeouts timeouts) {
    this.timeouts = timeouts;
  }

  /** Waits for the packet that begins a command, whose bytes are then read. */
  public void beginCommand() {
    sequence.restart();
    readHeader(timeouts.idle());
  }

  /** Waits for the next packet of an exchange; false if it is empty. */
  public boolean beginPacket() {
    readHeader(timeouts.read());
    return frameRemaining > 0;
  }

  /** Reads some of the current packet; -1 at its end. */
  public int read(byte[] target, int from, int length) {
    if (!hasMore()) {
      return -1;
    }
    int count = pipe.read(target, from, Math.min(length, frameRemaining), timeouts.read());
    frameRemaining -= count;
    return count;
  }

  /** Reads the rest of the current packet; null, with the rest left unread, if it is too long. */
  public @Nullable PayloadReader readAll(int maxBytes) {
    ByteWriter payload = new ByteWriter(Math.min(frameRemaining, GROWTH_BYTES));
    while (hasMore()) {
      if (frameRemaining > maxBytes - payload.size()) {
        return null;
      }
      int room = Math.min(frameRemaining, GROWTH_BYTES);
      int offset = payload.extend(room);
      payload.truncate(offset + read(payload.array(), offset, room));
    }
    return new PayloadReader(payload.array(), payload.size());
  }

  public void skipPacket() {
    byte[] ignored = new byte[Math.clamp(frameRemaining, 1, GROWTH_BYTES)];
    while (hasMore()) {
      read(ignored, 0, ignored.length);
    }
  }

  private boolean hasMore() {
    if (frameRemaining == 0 && moreFrames) {
      readHeader(timeouts.read());
    }
    return frameRemaining > 0;
  }

  private void readHeader(Duration firstWait) {
    int filled = pipe.read(header, 0, HEADER_BYTES, firstWait);
    while (filled < HEADER_BYTES) {
      filled += pipe.read(header, filled, HEADER_BYTES - filled, timeouts.read());
    }
    sequence.expect(header[3]);
    frameRemaining = (header[0] & 0xFF) | (header[1] & 0xFF) << 8 | (header[2] & 0xFF) << 16;
    moreFrames = frameRemaining == MAX_FRAME_BYTES;
  }
}
