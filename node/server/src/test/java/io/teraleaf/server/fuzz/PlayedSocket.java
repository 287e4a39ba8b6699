package io.teraleaf.server.fuzz;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;

/** A client that has sent all its bytes and left, and has no socket. Replies go nowhere. */
final class PlayedSocket extends SocketChannel {
  private static final SocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

  /** Small and odd, so that headers and fields arrive in pieces. */
  private static final int MAX_READ_BYTES = 61;

  private final ByteBuffer sent;

  PlayedSocket(byte[] bytes) {
    super(SelectorProvider.provider());
    sent = ByteBuffer.wrap(bytes);
  }

  @Override
  public int read(ByteBuffer target) {
    int count = Math.min(MAX_READ_BYTES, Math.min(target.remaining(), sent.remaining()));
    target.put(sent.array(), sent.position(), count);
    sent.position(sent.position() + count);
    return count == 0 ? -1 : count;
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int length) {
    return read(targets[offset]);
  }

  @Override
  public int write(ByteBuffer source) {
    int count = source.remaining();
    source.position(source.limit());
    return count;
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int length) {
    return write(sources[offset]);
  }

  @Override
  public SocketAddress getRemoteAddress() {
    return ADDRESS;
  }

  @Override
  public SocketAddress getLocalAddress() {
    return ADDRESS;
  }

  @Override
  public <T> SocketChannel setOption(SocketOption<T> name, T value) {
    return this;
  }

  @Override
  public <T> T getOption(SocketOption<T> name) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Set<SocketOption<?>> supportedOptions() {
    return Set.of();
  }

  @Override
  public SocketChannel bind(SocketAddress local) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket socket() {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean connect(SocketAddress remote) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean finishConnect() {
    return true;
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public boolean isConnectionPending() {
    return false;
  }

  @Override
  public SocketChannel shutdownInput() {
    return this;
  }

  @Override
  public SocketChannel shutdownOutput() {
    return this;
  }

  @Override
  protected void implCloseSelectableChannel() {}

  @Override
  protected void implConfigureBlocking(boolean block) {}
}
