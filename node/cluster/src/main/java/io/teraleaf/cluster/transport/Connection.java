package io.teraleaf.cluster.transport;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An authenticated link to another node, on which either end opens {@link Channel}s. It ends for
 * good when the link breaks or the peer falls silent, and every channel then fails with error 1429.
 */
public final class Connection implements AutoCloseable {
  /** Serves a channel that the peer opened, on a thread of its own. */
  public interface Handler {
    /** The channel is closed afterwards; an exception goes to the peer. */
    void serve(Connection connection, Channel channel);
  }

  static final int MAX_CHANNELS = 16_384;
  static final int MAX_LENT_BYTES = 32 << 20;
  static final int HANDSHAKE_TICKS = 5;

  /** Counted in our own ticks, so that a pause of this process is not blamed on the peer. */
  static final int MAX_SILENT_TICKS = 8;

  private static final System.Logger LOG = System.getLogger(Connection.class.getName());

  /** What the channels have borrowed to widen their windows. */
  final MemoryBudget windows = MemoryBudget.root("the windows of a connection", MAX_LENT_BYTES);

  private final Network.Link link;
  private final Handshake handshake;
  private final Handler handler;
  private final Traffic traffic;
  private final Map<Long, Channel> channels = new ConcurrentHashMap<>();

  /** The dialer's channels have odd numbers and the acceptor's even ones. */
  private final AtomicLong lastNumber;

  private final CompletableFuture<Boolean> authenticated = new CompletableFuture<>();
  private final CompletableFuture<SqlException> ended = new CompletableFuture<>();
  private volatile String peerName;

  Connection(
      Network.Link link, String peerName, Handshake handshake, Handler handler, Traffic traffic) {
    this.link = link;
    this.peerName = peerName;
    this.handshake = handshake;
    this.handler = handler;
    this.traffic = traffic;
    this.lastNumber = new AtomicLong(handshake.isDialer() ? 1 : 0);
  }

  Network.Receiver start() {
    handshake.start();
    return new Events();
  }

  public String remoteHost() {
    return link.remoteHost();
  }

  /** The highest version that both ends speak, which decides how messages are written. */
  public int protocolVersion() {
    return handshake.agreedVersion();
  }

  /** Sets what errors call the peer. */
  public void name(String name) {
    peerName = name;
  }

  public boolean isOpen() {
    return !ended.isDone();
  }

  /** Waits until the connection has ended, and gives the reason. */
  public SqlException awaitEnd() {
    return ended.join();
  }

  /** The action must not block. */
  public void onEnd(Runnable action) {
    var _ = ended.thenRun(action);
  }

  /** Completes with whether the handshake succeeded. */
  CompletableFuture<Boolean> authenticated() {
    return authenticated;
  }

  /** Opens a channel with its first message. */
  public Channel open(ByteWriter request) {
    Channel channel = register(lastNumber.addAndGet(2), false);
    try {
      checkChannelCount();
      channel.send(request);
      return channel;
    } catch (RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Sends a request and waits for its one answer. */
  public ByteReader call(ByteWriter request) {
    try (Channel channel = open(request)) {
      return channel.receive();
    }
  }

  @Override
  public void close() {
    end(ErrorCode.NODE_UNAVAILABLE, "the connection was closed");
  }

  private void checkChannelCount() {
    if (channels.size() > MAX_CHANNELS) {
      throw new SqlException(
          ErrorCode.TOO_MANY_CONNECTIONS,
          "More than " + MAX_CHANNELS + " requests are open between two nodes");
    }
  }

  private Channel register(long number, boolean openedByPeer) {
    Channel channel = new Channel(this, number, openedByPeer);
    if (channels.putIfAbsent(number, channel) != null) {
      throw new IllegalArgumentException("channel " + number + " was opened twice");
    }
    if (!isOpen()) {
      channel.end(awaitEnd());
    }
    return channel;
  }

  void forget(long number) {
    channels.remove(number);
  }

  void send(FrameType type, long number, byte[] body, int from, int length) {
    if (isOpen()) {
      traffic.sent.add(FrameType.HEADER_BYTES + length);
      link.send(type.header(number), body, from, length);
    }
  }

  private void end(ErrorCode code, String reason) {
    SqlException cause = new SqlException(code, peerName + " is unavailable: " + reason);
    if (ended.complete(cause)) {
      authenticated.complete(false);
      link.close();
      channels.values().forEach(channel -> channel.end(cause));
    }
  }

  private void dispatch(ByteReader frame) {
    FrameType type = FrameType.read(frame);
    long number = frame.readLong();
    if (type == FrameType.OPEN || type == FrameType.OPEN_PART) {
      Channel channel = register(number, true);
      channel.onFrame(type, frame);
      Thread.ofVirtual().name("node-request").start(() -> serve(channel));
      return;
    }
    // Heartbeats have no channel, and frames may still arrive for one that has ended here.
    Channel channel = channels.get(number);
    if (channel != null) {
      channel.onFrame(type, frame);
    }
  }

  private void serve(Channel channel) {
    try {
      checkChannelCount();
      handler.serve(this, channel);
      channel.close();
    } catch (SqlException e) {
      channel.fail(e);
    } catch (RuntimeException | Error e) {
      channel.fail(
          e instanceof OutOfMemoryError error
              ? SqlException.outOfMemory(error)
              : new SqlException(ErrorCode.INTERNAL, "Internal error on another node: " + e));
      LOG.log(System.Logger.Level.ERROR, "A request of " + peerName + " failed", e);
    }
  }

  private final class Events implements Network.Receiver {
    private int silentTicks;

    @Override
    public int maxFrameBytes() {
      return authenticated.getNow(false)
          ? FrameType.HEADER_BYTES + Channel.MAX_PART_BYTES
          : Handshake.MAX_FRAME_BYTES;
    }

    @Override
    public void onFrame(byte[] frame) {
      if (!isOpen()) {
        return;
      }
      try {
        if (authenticated.getNow(false)) {
          silentTicks = 0;
          traffic.received.add(frame.length);
          dispatch(new ByteReader(frame));
        } else if (handshake.advance(new ByteReader(frame))) {
          silentTicks = 0;
          authenticated.complete(true);
        }
      } catch (SqlException e) {
        onRefused(e);
      } catch (IllegalArgumentException e) {
        onClosed("it does not speak the node protocol (" + e.getMessage() + ")");
      }
    }

    @Override
    public void onTick() {
      silentTicks++;
      if (!authenticated.getNow(false)) {
        if (silentTicks >= HANDSHAKE_TICKS) {
          onClosed("the handshake timed out");
        }
      } else if (silentTicks > MAX_SILENT_TICKS) {
        onClosed("it missed " + MAX_SILENT_TICKS + " heartbeats");
      } else {
        send(FrameType.HEARTBEAT, 0, new byte[0], 0, 0);
      }
    }

    @Override
    public void onClosed(String reason) {
      end(ErrorCode.NODE_UNAVAILABLE, reason);
    }

    @Override
    public void onRefused(SqlException refusal) {
      end(refusal.code(), refusal.getMessage());
    }
  }
}
