package io.teraleaf.mysql.packet;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.mysql.handler.Timeouts;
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
  private final MemoryBudget held;
  private final byte[] header = new byte[HEADER_BYTES];
  private Timeouts timeouts = Timeouts.DEFAULT;
  private long chargedBytes;
  private int frameRemaining;
  private boolean moreFrames;

  /** What a packet has beyond {@link #GROWTH_BYTES} is charged to {@code held}. */
  public PacketInput(SocketPipe pipe, Sequence sequence, MemoryBudget held) {
    this.held = held;
    this.pipe = pipe;
    this.sequence = sequence;
  }

  public void setTimeouts(Timeouts timeouts) {
    this.timeouts = timeouts;
  }

  /**
   * Waits for the packet that begins a command, whose bytes are then read. False if none came in
   * time; what is written then, the client takes for the reply to its next one.
   */
  public boolean beginCommand() {
    sequence.restart();
    int filled = pipe.readAfterIdling(header, timeouts.idle());
    if (filled < 0) {
      sequence.take();
      return false;
    }
    finishHeader(filled);
    return true;
  }

  /** Waits for the next packet of an exchange; false if it is empty. */
  public boolean beginPacket() {
    readHeader();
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

  /**
   * Reads the rest of the current packet. If it is too long this gives null, and if the budget has
   * no room it fails, each time with the rest left unread.
   */
  public @Nullable PayloadReader readAll(int maxBytes) {
    ByteWriter payload = new ByteWriter(Math.min(frameRemaining, GROWTH_BYTES));
    while (hasMore()) {
      if (frameRemaining > maxBytes - payload.size()) {
        return null;
      }
      int room = Math.min(frameRemaining, GROWTH_BYTES);
      if (payload.size() + room > GROWTH_BYTES + chargedBytes) {
        held.reserve(GROWTH_BYTES);
        chargedBytes += GROWTH_BYTES;
      }
      int offset = payload.extend(room);
      payload.truncate(offset + read(payload.array(), offset, room));
    }
    return new PayloadReader(payload.array(), payload.size());
  }

  /** For when what {@link #readAll} gave is no longer in use. */
  public void release() {
    if (chargedBytes > 0) {
      held.release(chargedBytes);
      chargedBytes = 0;
    }
  }

  public void skipPacket() {
    release();
    byte[] ignored = new byte[Math.clamp(frameRemaining, 1, GROWTH_BYTES)];
    while (hasMore()) {
      read(ignored, 0, ignored.length);
    }
  }

  private boolean hasMore() {
    if (frameRemaining == 0 && moreFrames) {
      readHeader();
    }
    return frameRemaining > 0;
  }

  private void readHeader() {
    finishHeader(0);
  }

  private void finishHeader(int filled) {
    while (filled < HEADER_BYTES) {
      filled += pipe.read(header, filled, HEADER_BYTES - filled, timeouts.read());
    }
    sequence.expect(header[3]);
    frameRemaining = (header[0] & 0xFF) | (header[1] & 0xFF) << 8 | (header[2] & 0xFF) << 16;
    moreFrames = frameRemaining == MAX_FRAME_BYTES;
  }
}
