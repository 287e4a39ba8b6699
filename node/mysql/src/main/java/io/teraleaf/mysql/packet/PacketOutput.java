package io.teraleaf.mysql.packet;

import static io.teraleaf.mysql.packet.PacketInput.HEADER_BYTES;
import static io.teraleaf.mysql.packet.PacketInput.MAX_FRAME_BYTES;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.mysql.handler.Timeouts;
import java.time.Duration;

/** Builds packets in one buffer, so that a small reply leaves in one write. */
public final class PacketOutput {
  private static final int FLUSH_BYTES = 64 << 10;
  private static final int MAX_RETAINED_BYTES = 4 * FLUSH_BYTES;
  private static final int MAX_IDLE_BYTES = 32 << 10;
  private static final int NO_PACKET = -1;

  private final SocketPipe pipe;
  private final Sequence sequence;
  private Duration timeout = Timeouts.DEFAULT.write();
  private ByteWriter buffer = new ByteWriter();
  private int packetStart = NO_PACKET;

  public PacketOutput(SocketPipe pipe, Sequence sequence) {
    this.pipe = pipe;
    this.sequence = sequence;
  }

  public void setTimeouts(Timeouts timeouts) {
    timeout = timeouts.write();
  }

  /**
   * Starts a packet, to be appended to the given writer before {@link #end()}. A packet that a
   * failure left without its end is dropped.
   */
  public ByteWriter begin() {
    if (packetStart != NO_PACKET) {
      buffer.truncate(packetStart);
    }
    packetStart = buffer.extend(HEADER_BYTES);
    return buffer;
  }

  public void end() {
    int start = packetStart;
    int length = buffer.size() - start - HEADER_BYTES;
    packetStart = NO_PACKET;
    if (length >= MAX_FRAME_BYTES) {
      sendFrames(start, length);
      return;
    }
    putHeader(start, length);
    if (buffer.size() >= FLUSH_BYTES) {
      flush();
    }
  }

  /** Gives up the memory of a long reply, which an idle connection would keep for hours. */
  public void shrink() {
    if (buffer.array().length > MAX_IDLE_BYTES) {
      buffer = new ByteWriter();
    }
  }

  public void flush() {
    send(0, buffer.size());
    clear();
  }

  /** Each frame's header overwrites the end of the frame before it, which has left by then. */
  private void sendFrames(int start, int length) {
    send(0, start);
    for (int done = 0; done <= length; done += MAX_FRAME_BYTES) {
      int frameLength = Math.min(length - done, MAX_FRAME_BYTES);
      putHeader(start + done, frameLength);
      send(start + done, start + done + HEADER_BYTES + frameLength);
    }
    clear();
  }

  private void putHeader(int offset, int length) {
    byte[] bytes = buffer.array();
    bytes[offset] = (byte) length;
    bytes[offset + 1] = (byte) (length >>> 8);
    bytes[offset + 2] = (byte) (length >>> 16);
    bytes[offset + 3] = sequence.take();
  }

  private void send(int from, int to) {
    try {
      pipe.write(buffer.array(), from, to - from, timeout);
    } catch (OutOfMemoryError e) {
      // Part of a packet may have left, and an error sent now would be read as its rest.
      pipe.close();
      throw e;
    }
  }

  private void clear() {
    if (buffer.array().length > MAX_RETAINED_BYTES) {
      buffer = new ByteWriter();
    }
    buffer.truncate(0);
  }
}
