package io.teraleaf.cluster.transport;

import io.netty.buffer.Unpooled;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The frames that wait for a socket. One thread at a time is the writer, and takes along what the
 * others add meanwhile. Without TLS a sender writes to the socket itself, which never blocks and
 * spares it the waking of the event loop. The loop writes only what the socket has no room for.
 */
final class Outbox {
  private static final int WRITE_BYTES = 64 << 10;

  /** Then the event loop takes over, so that no sender is kept by the frames of others. */
  private static final int MAX_WRITES_IN_TURN = 8;

  private final NioSocketChannel socket;
  private final @Nullable SocketChannel direct;
  private final Queue<ByteBuffer> frames = new ArrayDeque<>();

  /** Belongs to the writer. */
  private @Nullable ByteBuffer buffer;

  private boolean opened;
  private boolean writing;
  private boolean closing;

  Outbox(NioSocketChannel socket, boolean plain) {
    this.socket = socket;
    direct = plain ? (SocketChannel) socket.unsafe().ch() : null;
  }

  void add(ByteBuffer frame) {
    synchronized (this) {
      if (closing) {
        return;
      }
      frames.add(frame);
      if (writing || !opened) {
        return;
      }
      writing = true;
    }
    write();
  }

  void open() {
    synchronized (this) {
      opened = true;
      writing = true;
    }
    write();
  }

  /** Closes the socket after the queued frames. */
  void close() {
    synchronized (this) {
      closing = true;
      if (writing) {
        return;
      }
    }
    closeSocket();
  }

  private void write() {
    try {
      for (int writes = 1; ; writes++) {
        ByteBuffer bytes = gather();
        if (bytes == null) {
          return;
        }
        if (direct != null && writes < MAX_WRITES_IN_TURN) {
          direct.write(bytes);
        }
        if (bytes.hasRemaining()) {
          writeOnLoop(bytes);
          return;
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      // A stream with a gap must not pass for a complete one.
      closeSocket();
    }
  }

  private void writeOnLoop(ByteBuffer bytes) {
    var _ =
        socket.writeAndFlush(
            Unpooled.wrappedBuffer(bytes),
            socket
                .newPromise()
                .addListener(written -> {
                  if (written.isSuccess()) {
                    write();
                  } else {
                    closeSocket();
                  }
                }));
  }

  /** Gives the next bytes to write, or ends this thread's turn as the writer. */
  private @Nullable ByteBuffer gather() {
    synchronized (this) {
      if (!frames.isEmpty()) {
        ByteBuffer bytes = buffer == null ? ByteBuffer.allocateDirect(WRITE_BYTES) : buffer.clear();
        buffer = bytes;
        while (bytes.hasRemaining() && !frames.isEmpty()) {
          ByteBuffer frame = frames.element();
          int count = Math.min(frame.remaining(), bytes.remaining());
          bytes.put(frame.array(), frame.arrayOffset() + frame.position(), count);
          if (!frame.position(frame.position() + count).hasRemaining()) {
            frames.remove();
          }
        }
        return bytes.flip();
      }
      if (!closing) {
        writing = false;
        return null;
      }
    }
    closeSocket();
    return null;
  }

  /** Drops the queued frames. */
  void closeSocket() {
    synchronized (this) {
      closing = true;
      frames.clear();
    }
    if (socket.isOpen()) {
      var _ = socket.close();
    }
  }
}
