package io.teraleaf.mysql.packet;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Timeouts;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Blocking reads and writes, each one system call. The socket has no timeout of its own, which
 * would cost two more calls for each read; another thread calls {@link #check} instead.
 *
 * <p>Any failure is a {@link SqlException} and ends the connection.
 */
public final class SocketPipe {
  private static final int BUFFER_BYTES = 8 << 10;

  /** The JDK copies each transfer through native memory, which the thread then keeps. */
  private static final int MAX_TRANSFER_BYTES = 128 << 10;

  private final SocketChannel channel;
  private final InetSocketAddress remote;

  /** Held by whoever uses the socket or {@link #unread}. */
  private final ReentrantLock transferring = new ReentrantLock();

  private final ByteBuffer unread = ByteBuffer.allocate(BUFFER_BYTES).flip();
  private final AtomicBoolean closed = new AtomicBoolean();
  private boolean usedSinceCheck;
  private @Nullable TlsStream tls;

  /** By when the transfer that is under way must end; meaningless between transfers. */
  private volatile long deadlineNanos;

  private volatile boolean waiting;

  /** Whether the wait is for a command. Written before {@link #waiting}, and read after it. */
  private boolean idling;

  private volatile boolean idledTooLong;
  private volatile Runnable closeListener = () -> {};

  public SocketPipe(SocketChannel channel) throws IOException {
    this.channel = channel;
    remote = (InetSocketAddress) channel.getRemoteAddress();
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
  }

  public InetAddress remoteAddress() {
    return remote.getAddress();
  }

  /**
   * Shakes hands. Whatever has arrived and is still unread is taken as TLS, as all that follows.
   */
  public void startTls(SSLEngine engine) {
    TlsStream stream =
        new TlsStream(
            engine,
            new TlsStream.Bytes() {
              @Override
              public int read(byte[] target, int from, int length, Duration timeout) {
                return readSocket(target, from, length, timeout);
              }

              @Override
              public void write(byte[] source, int from, int length, Duration timeout) {
                writeSocket(source, from, length, timeout);
              }
            });
    try {
      stream.handshake(Timeouts.DEFAULT.read());
    } catch (SSLException e) {
      throw fail(ErrorCode.BAD_HANDSHAKE, "Bad handshake: " + e.getMessage());
    }
    tls = stream;
  }

  /** Null without TLS. */
  public @Nullable SSLSession tlsSession() {
    return tls == null ? null : tls.session();
  }

  public int remotePort() {
    return remote.getPort();
  }

  /** Sets what runs, on any thread, when the connection ends. */
  public void onClose(Runnable listener) {
    closeListener = listener;
  }

  public boolean isClosed() {
    return closed.get();
  }

  /**
   * Closes the connection if a transfer is overdue, or if the client has left while nobody was
   * reading. Does not block.
   */
  public void check(long nowNanos) {
    if (waiting) {
      if (nowNanos - deadlineNanos > 0) {
        endWait();
      }
    } else if (!idledTooLong && transferring.tryLock()) {
      try {
        if (!usedSinceCheck) {
          readAhead();
        }
        usedSinceCheck = false;
      } finally {
        transferring.unlock();
      }
    }
  }

  /** An idle client can still be told why it is dropped, so only its input is ended. */
  private void endWait() {
    if (!idling) {
      close();
      return;
    }
    idledTooLong = true;
    try {
      channel.shutdownInput();
    } catch (IOException _) {
      close();
    }
  }

  /** As {@link #read}, but a timeout gives -1 and leaves the connection open for last words. */
  int readAfterIdling(byte[] target, Duration timeout) {
    idling = true;
    try {
      return read(target, 0, target.length, timeout);
    } catch (SqlException e) {
      if (isClosed()) {
        throw e;
      }
      return -1;
    } finally {
      idling = false;
    }
  }

  /** Reads between one byte and {@code length} bytes. */
  int read(byte[] target, int from, int length, Duration timeout) {
    try {
      return tls == null
          ? readSocket(target, from, length, timeout)
          : tls.read(target, from, length, timeout);
    } catch (SSLException _) {
      throw fail(ErrorCode.NETWORK_READ_FAILED, "Got an error reading communication packets");
    }
  }

  private int readSocket(byte[] target, int from, int length, Duration timeout) {
    transferring.lock();
    try {
      if (!unread.hasRemaining()) {
        if (length >= BUFFER_BYTES) {
          return receive(
              ByteBuffer.wrap(target, from, Math.min(length, MAX_TRANSFER_BYTES)), timeout);
        }
        try {
          receive(unread.clear(), timeout);
        } finally {
          unread.flip();
        }
      }
      int count = Math.min(length, unread.remaining());
      unread.get(target, from, count);
      return count;
    } finally {
      transferring.unlock();
    }
  }

  /** Returns once the operating system has taken all the bytes. */
  void write(byte[] source, int from, int length, Duration timeout) {
    try {
      if (tls == null) {
        writeSocket(source, from, length, timeout);
      } else {
        tls.write(source, from, length, timeout);
      }
    } catch (SSLException _) {
      throw fail(ErrorCode.NETWORK_WRITE_FAILED, "Got an error writing communication packets");
    }
  }

  private void writeSocket(byte[] source, int from, int length, Duration timeout) {
    // TLS may write in the course of a read.
    idling = false;
    transferring.lock();
    try {
      for (int done = 0; done < length; ) {
        beginWait(timeout);
        done +=
            channel.write(
                ByteBuffer.wrap(source, from + done, Math.min(length - done, MAX_TRANSFER_BYTES)));
      }
    } catch (IOException _) {
      throw fail(ErrorCode.NETWORK_WRITE_FAILED, "Got an error writing communication packets");
    } finally {
      waiting = false;
      transferring.unlock();
    }
  }

  /** Ends the connection, and any wait for it. For any thread, and does not block. */
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try (channel) {
      closeListener.run();
    } catch (IOException _) {
      // The descriptor is given up all the same.
    }
  }

  private int receive(ByteBuffer target, Duration timeout) {
    beginWait(timeout);
    try {
      int count = channel.read(target);
      if (count < 0) {
        throw new EOFException();
      }
      return count;
    } catch (IOException _) {
      if (idling && idledTooLong) {
        throw new SqlException(ErrorCode.NETWORK_READ_TIMEOUT, "The client was idle for too long");
      }
      throw System.nanoTime() - deadlineNanos > 0
          ? fail(ErrorCode.NETWORK_READ_TIMEOUT, "Got timeout reading communication packets")
          : fail(ErrorCode.NETWORK_READ_FAILED, "Got an error reading communication packets");
    } finally {
      waiting = false;
    }
  }

  private void beginWait(Duration timeout) {
    usedSinceCheck = true;
    deadlineNanos = System.nanoTime() + timeout.toNanos();
    waiting = true;
  }

  /** Only a read shows that the client has left. Whatever it has sent instead is kept. */
  private void readAhead() {
    unread.compact();
    try {
      channel.configureBlocking(false);
      if (channel.read(unread) < 0) {
        throw new EOFException();
      }
      channel.configureBlocking(true);
    } catch (IOException _) {
      close();
    } finally {
      unread.flip();
    }
  }

  private SqlException fail(ErrorCode code, String message) {
    close();
    return new SqlException(code, message);
  }
}
