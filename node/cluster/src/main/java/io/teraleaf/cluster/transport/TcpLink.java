package io.teraleaf.cluster.transport;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.ScheduledFuture;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A socket on which a frame is its length, in four little-endian bytes, and then its content. */
final class TcpLink extends ChannelInboundHandlerAdapter implements Network.Link {
  /** How long closing waits for a peer to take the queued frames. */
  private static final int LINGER_SECONDS = 1;

  private final NioSocketChannel socket;
  private final Duration heartbeatInterval;
  private final Function<Network.Link, Network.Receiver> receiverOf;
  private final Outbox outbox;
  private volatile String remoteHost = "";

  private Network.@Nullable Receiver receiver;
  private @Nullable ScheduledFuture<?> ticks;
  private boolean broken;

  /** Null while a length is being read. */
  private byte @Nullable [] frame;

  private int length;

  /** How many bytes of the length or the frame have arrived. */
  private int filled;

  TcpLink(
      NioSocketChannel socket,
      boolean plain,
      Duration heartbeatInterval,
      Function<Network.Link, Network.Receiver> receiverOf) {
    this.socket = socket;
    this.heartbeatInterval = heartbeatInterval;
    this.receiverOf = receiverOf;
    outbox = new Outbox(socket, plain);
  }

  /** Without the address that Netty appends. */
  static String reasonOf(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), "the connection was closed")
        .replaceFirst(": \\S*/\\S+$", "");
  }

  @Override
  public String remoteHost() {
    return remoteHost;
  }

  @Override
  public void send(byte[] header, byte[] body, int from, int length) {
    ByteWriter out = new ByteWriter(Integer.BYTES + header.length + length);
    out.writeInt(header.length + length);
    out.writeRaw(header, 0, header.length);
    out.writeRaw(body, from, length);
    outbox.add(ByteBuffer.wrap(out.array(), 0, out.size()));
  }

  /** Frames are held back until the {@link Greeting} is over. */
  void open() {
    outbox.open();
  }

  @Override
  public void close() {
    outbox.close();
    try {
      var _ = socket.eventLoop().schedule(outbox::closeSocket, LINGER_SECONDS, TimeUnit.SECONDS);
    } catch (RejectedExecutionException _) {
      // The network has stopped, and has closed the socket.
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    InetSocketAddress remote = socket.remoteAddress();
    remoteHost = remote == null ? "" : remote.getAddress().getHostAddress();
    Network.Receiver made = receiverOf.apply(this);
    receiver = made;
    // With a fixed rate, a pause of this process would be followed by all the ticks it missed.
    long nanos = heartbeatInterval.toNanos();
    ticks =
        socket.eventLoop().scheduleWithFixedDelay(made::onTick, nanos, nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      while (!broken && bytes.isReadable()) {
        if (frame == null) {
          readLength(bytes);
        } else {
          readContent(bytes, frame);
        }
      }
    } finally {
      bytes.release();
    }
  }

  private void readLength(ByteBuf bytes) {
    length |= bytes.readUnsignedByte() << (Byte.SIZE * filled++);
    if (filled < Integer.BYTES) {
      return;
    }
    int limit = requireNonNull(receiver).maxFrameBytes();
    if (length < 1 || length > limit) {
      breakOff(
          "it does not speak the node protocol (a frame of %d bytes, with a limit of %d)"
              .formatted(Integer.toUnsignedLong(length), limit));
      return;
    }
    frame = new byte[length];
    length = 0;
    filled = 0;
  }

  private void readContent(ByteBuf bytes, byte[] content) {
    int count = Math.min(content.length - filled, bytes.readableBytes());
    bytes.readBytes(content, filled, count);
    filled += count;
    if (filled == content.length) {
      frame = null;
      filled = 0;
      requireNonNull(receiver).onFrame(content);
    }
  }

  /** Bytes may have been lost, so what follows cannot be trusted. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    breakOff(
        failure instanceof IOException
            ? reasonOf(failure)
            : "a frame could not be taken (" + failure + ")");
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (ticks != null) {
      ticks.cancel(false);
    }
    breakOff("the connection was closed");
  }

  void refuse(SqlException refusal) {
    if (!broken) {
      broken = true;
      requireNonNull(receiver).onRefused(refusal);
    }
  }

  void breakOff(String reason) {
    broken = true;
    if (receiver != null) {
      receiver.onClosed(reason);
    }
    var _ = socket.close();
  }
}
