package io.teraleaf.cluster.transport;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.parsetools.RecordParser;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/**
 * TCP, on which a frame is its length and its number, four little-endian bytes each, followed by
 * its content. A socket that is short of memory drops one write and carries on with the next; the
 * numbers keep such a gap from passing for a complete stream of rows.
 */
public final class VertxNetwork implements Network {
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);
  private static final int CONNECT_TIMEOUT_MILLIS = 3000;

  private final Vertx vertx;
  private final Duration heartbeatInterval;
  private final NetServer server;
  private final NetClient client;

  public VertxNetwork(Vertx vertx) {
    this(vertx, HEARTBEAT_INTERVAL);
  }

  VertxNetwork(Vertx vertx, Duration heartbeatInterval) {
    this.vertx = vertx;
    this.heartbeatInterval = heartbeatInterval;
    server = vertx.createNetServer(new NetServerOptions().setTcpNoDelay(true));
    client =
        vertx.createNetClient(
            new NetClientOptions().setTcpNoDelay(true).setConnectTimeout(CONNECT_TIMEOUT_MILLIS));
  }

  @Override
  public Address listen(Address address, Function<Link, Receiver> accept) {
    server.connectHandler(socket -> attach(socket, accept));
    await(server.listen(address.port(), address.host()), "Cannot listen for nodes on " + address);
    return new Address(address.host(), server.actualPort());
  }

  @Override
  public void connect(Address address, Function<Link, Receiver> connected) {
    // Begun on the event loop, so that the socket has its handlers before its first event.
    Future<NetSocket> attached =
        Future.future(promise ->
            vertx.runOnContext(_ ->
                Future.succeededFuture()
                    .compose(_ -> client.connect(address.port(), address.host()))
                    .onSuccess(socket -> attach(socket, connected))
                    .onComplete(promise)));
    await(attached, "Cannot reach " + address);
  }

  @Override
  public void close() {
    await(Future.join(server.close(), client.close()), "Cannot close the node port");
  }

  private void attach(NetSocket socket, Function<Link, Receiver> receiverOf) {
    Receiver receiver = receiverOf.apply(new SocketLink(socket));
    long timer = vertx.setPeriodic(heartbeatInterval.toMillis(), _ -> receiver.onTick());
    socket.handler(new FrameReader(receiver)::read);
    socket.exceptionHandler(failure -> receiver.onClosed(String.valueOf(failure.getMessage())));
    socket.closeHandler(_ -> {
      vertx.cancelTimer(timer);
      receiver.onClosed("the connection was closed");
    });
  }

  private static void await(Future<?> future, String failure) {
    try {
      future.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE, failure + ": " + cause.getMessage(), cause);
    }
  }

  private static final class SocketLink implements Link {
    private final NetSocket socket;
    private int sentFrames;

    SocketLink(NetSocket socket) {
      this.socket = socket;
    }

    @Override
    public String remoteHost() {
      return socket.remoteAddress().hostAddress();
    }

    @Override
    public void send(byte[] header, byte[] body, int from, int length) {
      Buffer frame =
          Buffer.buffer(2 * Integer.BYTES + header.length + length)
              .appendIntLE(header.length + length)
              .appendIntLE(0)
              .appendBytes(header)
              .appendBytes(body, from, length);
      Future<Void> written;
      synchronized (this) {
        written = socket.write(frame.setIntLE(Integer.BYTES, sentFrames++));
      }
      written.onFailure(_ -> close());
    }

    @Override
    public void close() {
      socket.close();
    }
  }

  private static final class FrameReader {
    private final Receiver receiver;
    private final RecordParser parser = RecordParser.newFixed(Integer.BYTES);
    private boolean expectsLength = true;
    private int receivedFrames;
    private boolean broken;

    FrameReader(Receiver receiver) {
      this.receiver = receiver;
      parser.handler(this::onRecord);
    }

    void read(Buffer bytes) {
      try {
        if (!broken) {
          parser.handle(bytes);
        }
      } catch (RuntimeException | OutOfMemoryError e) {
        // Bytes may be lost, so what follows cannot be trusted.
        breakOff("a frame could not be taken (" + e + ")");
      }
    }

    private void breakOff(String reason) {
      broken = true;
      receiver.onClosed(reason);
    }

    private void onRecord(Buffer record) {
      if (broken) {
        return;
      }
      if (expectsLength) {
        int length = record.getIntLE(0);
        if (length < 1 || length > receiver.maxFrameBytes()) {
          breakOff(
              "it does not speak the node protocol (a frame of %d bytes, with a limit of %d)"
                  .formatted(Integer.toUnsignedLong(length), receiver.maxFrameBytes()));
          return;
        }
        parser.fixedSizeMode(Integer.BYTES + length);
      } else if (record.getIntLE(0) != receivedFrames++) {
        breakOff("a frame was lost");
      } else {
        parser.fixedSizeMode(Integer.BYTES);
        receiver.onFrame(record.getBytes(Integer.BYTES, record.length()));
      }
      expectsLength = !expectsLength;
    }
  }
}
