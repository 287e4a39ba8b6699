package io.teraleaf.mysql.packet;

import io.netty.channel.Channel;
import io.netty.channel.nio.AbstractNioChannel;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Blocking reads and writes on a socket that an event loop accepted. The calling thread makes the
 * system calls itself, so a command and its reply wake no other thread. The event loop reads only
 * while the pipe {@linkplain #rest rests}.
 *
 * <p>One thread at a time reads or writes. Any failure is a {@link SqlException} and ends the
 * connection.
 */
public final class SocketPipe {
  private static final int BUFFER_BYTES = 16 << 10;

  /** The JDK copies each transfer through native memory, which the thread then keeps. */
  private static final int MAX_TRANSFER_BYTES = 128 << 10;

  private static final ByteBuffer NO_BUFFER = ByteBuffer.allocate(0);

  private record Rest(Runnable wake, long deadlineNanos) {}

  private final Channel eventLoopChannel;
  private final SocketChannel channel;
  private final Readiness readiness;
  private final String remoteHost;
  private final int remotePort;
  private final AtomicReference<@Nullable Rest> rest = new AtomicReference<>();

  /** Held by whoever reads the socket or uses {@link #unread}. */
  private final ReentrantLock reading = new ReentrantLock();

  private ByteBuffer unread = NO_BUFFER;
  private volatile boolean closed;
  private volatile Runnable closeListener = () -> {};

  /** Must be called on the socket's event loop. */
  public SocketPipe(NetSocket socket) {
    eventLoopChannel = ((NetSocketInternal) socket).channelHandlerContext().channel();
    eventLoopChannel.config().setAutoRead(false);
    channel = (SocketChannel) ((AbstractNioChannel.NioUnsafe) eventLoopChannel.unsafe()).ch();
    readiness = new Readiness(channel);
    remoteHost = socket.remoteAddress().hostAddress();
    remotePort = socket.remoteAddress().port();
    socket.handler(this::receivedAtRest);
    socket.exceptionHandler(_ -> close());
    socket.closeHandler(_ -> close());
  }

  public String remoteHost() {
    return remoteHost;
  }

  public int remotePort() {
    return remotePort;
  }

  /** Sets what runs, on any thread, when the connection ends. */
  public void onClose(Runnable listener) {
    closeListener = listener;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Waits for input; false if none came in time, or the connection has ended. */
  public boolean awaitInput(Duration timeout) {
    reading.lock();
    try {
      return !closed && (unread.hasRemaining() || fill(timeout));
    } finally {
      reading.unlock();
    }
  }

  /**
   * Leaves the socket to the event loop, which closes it if it stays silent for too long.
   *
   * @param wake runs once, on any thread, when input has come or the connection has ended
   * @return false, and does nothing, if there is input already
   */
  public boolean rest(Duration timeout, Runnable wake) {
    reading.lock();
    try {
      if (unread.hasRemaining()) {
        return false;
      }
      unread = NO_BUFFER;
      readiness.release();
      rest.set(new Rest(wake, System.nanoTime() + timeout.toNanos()));
    } finally {
      reading.unlock();
    }
    if (closed) {
      wake();
    } else {
      eventLoopChannel.read();
    }
    return true;
  }

  /**
   * Closes the connection if it has rested for too long, or if its client has left while nobody was
   * reading. For any thread, and does not block.
   */
  public void checkClient() {
    if (!reading.tryLock()) {
      return;
    }
    try {
      Rest current = rest.get();
      if (current == null ? readAhead() < 0 : System.nanoTime() - current.deadlineNanos() > 0) {
        close();
      }
    } catch (IOException _) {
      close();
    } finally {
      reading.unlock();
    }
  }

  /** Reads between one byte and {@code length} bytes. */
  int read(byte[] target, int from, int length, Duration timeout) {
    reading.lock();
    try {
      if (!closed && !unread.hasRemaining() && length > BUFFER_BYTES) {
        int count = readNow(ByteBuffer.wrap(target, from, Math.min(length, MAX_TRANSFER_BYTES)));
        if (count > 0) {
          return count;
        }
      }
      if (closed || !(unread.hasRemaining() || fill(timeout))) {
        throw closed
            ? fail(ErrorCode.NETWORK_READ_FAILED, "Got an error reading communication packets")
            : fail(ErrorCode.NETWORK_READ_TIMEOUT, "Got timeout reading communication packets");
      }
      int count = Math.min(length, unread.remaining());
      unread.get(target, from, count);
      return count;
    } finally {
      reading.unlock();
    }
  }

  /** Returns once the operating system has taken all the bytes. */
  void write(byte[] source, int from, int length, Duration timeout) {
    try {
      for (int done = 0; done < length; ) {
        int part = Math.min(length - done, MAX_TRANSFER_BYTES);
        int count = closed ? 0 : channel.write(ByteBuffer.wrap(source, from + done, part));
        if (count == 0 && (closed || !readiness.await(SelectionKey.OP_WRITE, timeout))) {
          throw writeFailed();
        }
        done += count;
      }
    } catch (IOException _) {
      throw writeFailed();
    }
  }

  /** Ends the connection. For any thread, and does not block. */
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    closeListener.run();
    readiness.end();
    var _ = eventLoopChannel.close();
    wake();
  }

  /** Closes the connection, and frees what its reader held. Nobody reads or writes afterwards. */
  public void release() {
    close();
    readiness.release();
  }

  /** Waits before it reads, because a client sends nothing until it has had its reply. */
  private boolean fill(Duration timeout) {
    try {
      while (readiness.await(SelectionKey.OP_READ, timeout)) {
        int count = readAhead();
        if (count > 0) {
          return true;
        }
        if (count < 0) {
          close();
        }
      }
    } catch (IOException _) {
      close();
    }
    return false;
  }

  private int readAhead() throws IOException {
    unread = unread.capacity() == 0 ? ByteBuffer.allocate(BUFFER_BYTES) : unread.compact();
    try {
      return channel.read(unread);
    } finally {
      unread.flip();
    }
  }

  private int readNow(ByteBuffer target) {
    try {
      return channel.read(target);
    } catch (IOException _) {
      close();
      return -1;
    }
  }

  private void receivedAtRest(Buffer input) {
    if (rest.get() == null) {
      // The event loop reads at no other time, unless the client spoke before it was greeted.
      close();
      return;
    }
    reading.lock();
    try {
      unread = ByteBuffer.allocate(Math.max(BUFFER_BYTES, input.length()));
      unread.put(input.getBytes()).flip();
    } finally {
      reading.unlock();
    }
    wake();
  }

  private void wake() {
    Rest ended = rest.getAndSet(null);
    if (ended != null) {
      ended.wake().run();
    }
  }

  private SqlException writeFailed() {
    return fail(ErrorCode.NETWORK_WRITE_FAILED, "Got an error writing communication packets");
  }

  private SqlException fail(ErrorCode code, String message) {
    close();
    return new SqlException(code, message);
  }
}
