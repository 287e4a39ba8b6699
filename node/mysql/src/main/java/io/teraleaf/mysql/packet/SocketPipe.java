package io.teraleaf.mysql.packet;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Blocking reads and writes over an event loop's socket, with back-pressure both ways. One thread
 * at a time reads or writes. Any failure is a {@link SqlException} and ends the connection.
 */
public final class SocketPipe {
  /** The socket stops reading while this much has arrived and not been taken. */
  private static final int MAX_UNREAD_BYTES = 1 << 20;

  /** A write waits while this much has not yet been accepted by the operating system. */
  private static final int MAX_UNSENT_BYTES = 256 << 10;

  /** Charged for each buffer, so that bytes which arrive one at a time are bounded too. */
  private static final int BUFFER_OVERHEAD_BYTES = 128;

  private final NetSocket socket;
  private final Context eventLoop;
  private final String remoteHost;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition readable = lock.newCondition();
  private final Condition writable = lock.newCondition();
  private final Deque<Buffer> unread = new ArrayDeque<>();
  private int unreadBytes;
  private long unsentBytes;
  private boolean paused;
  private volatile boolean closed;
  private volatile Runnable closeListener = () -> {};

  private Buffer current = Buffer.buffer(0);
  private int position;

  /** Must be called on the socket's event loop. */
  public SocketPipe(NetSocket socket, Context eventLoop) {
    this.socket = socket;
    this.eventLoop = eventLoop;
    remoteHost = socket.remoteAddress().hostAddress();
    socket.handler(this::received);
    socket.exceptionHandler(_ -> close());
    socket.closeHandler(_ -> markClosed());
  }

  public String remoteHost() {
    return remoteHost;
  }

  /** Sets what runs, on any thread, when the connection ends. */
  public void onClose(Runnable listener) {
    closeListener = listener;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Reads between one byte and {@code length} bytes. */
  int read(byte[] target, int from, int length, Duration timeout) {
    while (position == current.length()) {
      current = take(timeout);
      position = 0;
    }
    int count = Math.min(length, current.length() - position);
    current.getBytes(position, position + count, target, from);
    position += count;
    return count;
  }

  /** Copies the bytes and starts sending them. */
  void write(byte[] source, int from, int length, Duration timeout) {
    boolean hasRoom;
    lock.lock();
    try {
      hasRoom = await(writable, () -> unsentBytes < MAX_UNSENT_BYTES, timeout);
      unsentBytes += length;
    } finally {
      lock.unlock();
    }
    if (closed || !hasRoom) {
      // An orderly close would wait for ever on a client that has stopped reading.
      var _ = ((NetSocketInternal) socket).channelHandlerContext().close();
      throw fail(ErrorCode.NETWORK_WRITE_FAILED, "Got an error writing communication packets");
    }
    socket
        .write(Buffer.buffer(length).appendBytes(source, from, length))
        .onComplete(_ -> sent(length));
  }

  /** Ends the connection after sending what has been written. */
  public void close() {
    markClosed();
    socket.close();
  }

  private void received(Buffer buffer) {
    lock.lock();
    try {
      unread.add(buffer);
      unreadBytes += buffer.length() + BUFFER_OVERHEAD_BYTES;
      if (!paused && unreadBytes >= MAX_UNREAD_BYTES) {
        paused = true;
        socket.pause();
      }
      readable.signal();
    } finally {
      lock.unlock();
    }
  }

  private void sent(int length) {
    lock.lock();
    try {
      unsentBytes -= length;
      writable.signal();
    } finally {
      lock.unlock();
    }
  }

  private Buffer take(Duration timeout) {
    lock.lock();
    try {
      if (await(readable, () -> !unread.isEmpty(), timeout) && !closed) {
        Buffer buffer = unread.remove();
        unreadBytes -= buffer.length() + BUFFER_OVERHEAD_BYTES;
        if (paused && unreadBytes < MAX_UNREAD_BYTES / 2) {
          eventLoop.runOnContext(_ -> resume());
        }
        return buffer;
      }
    } finally {
      lock.unlock();
    }
    throw closed
        ? fail(ErrorCode.NETWORK_READ_FAILED, "Got an error reading communication packets")
        : fail(ErrorCode.NETWORK_READ_TIMEOUT, "Got timeout reading communication packets");
  }

  private void resume() {
    lock.lock();
    try {
      if (paused && unreadBytes < MAX_UNREAD_BYTES) {
        paused = false;
        socket.resume();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Waits under the lock until a state holds; false after a close, a timeout or an interrupt. */
  private boolean await(Condition change, BooleanSupplier state, Duration timeout) {
    try {
      for (long nanos = timeout.toNanos();
          !state.getAsBoolean();
          nanos = change.awaitNanos(nanos)) {
        if (closed || nanos <= 0) {
          return false;
        }
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private SqlException fail(ErrorCode code, String message) {
    close();
    return new SqlException(code, message);
  }

  private void markClosed() {
    lock.lock();
    try {
      closed = true;
      readable.signalAll();
      writable.signalAll();
    } finally {
      lock.unlock();
    }
    closeListener.run();
  }
}
