package io.teraleaf.mysql.packet;

import java.nio.ByteBuffer;
import java.time.Duration;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;

/** TLS over the bytes of a socket. One thread uses it at a time, and it takes no locks. */
final class TlsStream {
  /** The socket's own reads and writes, which block. */
  interface Bytes {
    int read(byte[] target, int from, int length, Duration timeout);

    void write(byte[] source, int from, int length, Duration timeout);
  }

  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final SSLEngine engine;
  private final Bytes socket;
  private final ByteBuffer received;
  private final ByteBuffer plain;
  private final ByteBuffer sending;

  TlsStream(SSLEngine engine, Bytes socket) {
    this.engine = engine;
    this.socket = socket;
    received = ByteBuffer.allocate(engine.getSession().getPacketBufferSize()).flip();
    plain = ByteBuffer.allocate(engine.getSession().getApplicationBufferSize()).flip();
    sending = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
  }

  void handshake(Duration timeout) throws SSLException {
    try {
      engine.beginHandshake();
      while (answer(timeout)) {
        unwrap(timeout);
      }
    } catch (SSLException failure) {
      // The alert tells the client what is wrong.
      wrap(NOTHING, timeout);
      throw failure;
    }
  }

  SSLSession session() {
    return engine.getSession();
  }

  int read(byte[] target, int from, int length, Duration timeout) throws SSLException {
    while (!plain.hasRemaining()) {
      unwrap(timeout);
      // A client may ask for new keys at any time, but not for a whole new handshake.
      if (answer(timeout)) {
        throw new SSLException("renegotiation is refused");
      }
    }
    int count = Math.min(length, plain.remaining());
    plain.get(target, from, count);
    return count;
  }

  void write(byte[] source, int from, int length, Duration timeout) throws SSLException {
    ByteBuffer left = ByteBuffer.wrap(source, from, length);
    while (left.hasRemaining()) {
      if (wrap(left, timeout) != SSLEngineResult.Status.OK) {
        throw new SSLException("the connection is closed");
      }
    }
  }

  /** Does this side's part of a handshake, and tells whether that now waits for the client. */
  private boolean answer(Duration timeout) throws SSLException {
    while (true) {
      switch (engine.getHandshakeStatus()) {
        case NEED_TASK -> engine.getDelegatedTask().run();
        case NEED_WRAP -> {
          if (wrap(NOTHING, timeout) != SSLEngineResult.Status.OK) {
            throw new SSLException("the connection is closed");
          }
        }
        case NEED_UNWRAP, NEED_UNWRAP_AGAIN -> {
          return true;
        }
        case FINISHED, NOT_HANDSHAKING -> {
          return false;
        }
      }
    }
  }

  private SSLEngineResult.Status wrap(ByteBuffer source, Duration timeout) throws SSLException {
    SSLEngineResult result = engine.wrap(source, sending.clear());
    socket.write(sending.array(), 0, sending.position(), timeout);
    return result.getStatus();
  }

  /** Decrypts one record, or else reads more of it. */
  private void unwrap(Duration timeout) throws SSLException {
    SSLEngineResult.Status status;
    try {
      status = engine.unwrap(received, plain.compact()).getStatus();
    } finally {
      plain.flip();
    }
    if (status == SSLEngineResult.Status.OK) {
      return;
    }
    if (status != SSLEngineResult.Status.BUFFER_UNDERFLOW || !received.compact().hasRemaining()) {
      throw new SSLException("the connection is closed, or a record is too long");
    }
    int count = socket.read(received.array(), received.position(), received.remaining(), timeout);
    received.position(received.position() + count).flip();
  }
}
