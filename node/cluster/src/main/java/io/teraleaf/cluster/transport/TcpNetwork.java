package io.teraleaf.cluster.transport;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** TCP, with mutual TLS if there are certificates. */
public final class TcpNetwork implements Network {
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);
  private static final int CONNECT_TIMEOUT_MILLIS = 2000;

  /** A loop only copies or decrypts what arrives, and can keep several cores busy with it. */
  private static final int CORES_PER_LOOP = 4;

  private final Optional<Certificates> certificates;
  private final Duration heartbeatInterval;
  private final Complaints complaints = new Complaints();
  private final EventLoopGroup loops =
      new NioEventLoopGroup(
          Math.ceilDiv(Runtime.getRuntime().availableProcessors(), CORES_PER_LOOP),
          new DefaultThreadFactory("node-network", true));

  /** Failed on closing, as a loop that has stopped may never get to them. */
  private final List<CompletableFuture<Boolean>> connecting = new ArrayList<>();

  public TcpNetwork(Optional<Certificates> certificates) {
    this(certificates, HEARTBEAT_INTERVAL);
  }

  TcpNetwork(Optional<Certificates> certificates, Duration heartbeatInterval) {
    this.certificates = certificates;
    this.heartbeatInterval = heartbeatInterval;
  }

  @Override
  public Address listen(Address address, Function<Link, Receiver> accept) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childHandler(initializer(false, accept))
            .bind(lookUp(address).getFirst(), address.port())
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw unavailable("Cannot listen for nodes on " + address, bound.cause());
    }
    int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    return new Address(address.host(), port);
  }

  @Override
  public List<Address> resolve(Address address) {
    return lookUp(address).stream()
        .map(host -> new Address(host.getHostAddress(), address.port()))
        .toList();
  }

  private static List<InetAddress> lookUp(Address address) {
    try {
      return List.of(InetAddress.getAllByName(address.host()));
    } catch (UnknownHostException e) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE, "The host name '" + address.host() + "' is not known", e);
    }
  }

  @Override
  public void connect(Address address, Function<Link, Receiver> connected) {
    Iterator<InetAddress> hosts = lookUp(address).iterator();
    while (true) {
      try {
        startConnecting(new InetSocketAddress(hosts.next(), address.port()), connected).join();
        return;
      } catch (CompletionException e) {
        if (!hosts.hasNext()) {
          throw unavailable("Cannot reach " + address, Objects.requireNonNullElse(e.getCause(), e));
        }
      }
    }
  }

  private synchronized CompletableFuture<Boolean> startConnecting(
      InetSocketAddress target, Function<Link, Receiver> connected) {
    if (loops.isShuttingDown()) {
      return CompletableFuture.failedFuture(new IOException("this node is stopping"));
    }
    CompletableFuture<Boolean> attached = new CompletableFuture<>();
    Function<Link, Receiver> attach =
        link -> {
          Receiver receiver = connected.apply(link);
          attached.complete(true);
          return receiver;
        };
    ChannelFuture made =
        new Bootstrap()
            .group(loops)
            .channel(NioSocketChannel.class)
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
            .handler(initializer(true, attach))
            .connect(target);
    made.addListener(_ -> {
      if (!made.isSuccess()) {
        attached.completeExceptionally(made.cause());
      }
    });
    connecting.removeIf(CompletableFuture::isDone);
    connecting.add(attached);
    return attached;
  }

  private ChannelInitializer<NioSocketChannel> initializer(
      boolean dialer, Function<Link, Receiver> receiverOf) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(NioSocketChannel socket) {
        socket.config().setTcpNoDelay(true);
        TcpLink link = new TcpLink(socket, certificates.isEmpty(), heartbeatInterval, receiverOf);
        socket.pipeline().addLast(new Greeting(link, dialer, certificates, complaints), link);
      }
    };
  }

  private static SqlException unavailable(String failure, Throwable cause) {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE, failure + ": " + TcpLink.reasonOf(cause), cause);
  }

  @Override
  public synchronized void close() {
    loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    connecting.forEach(
        dial -> dial.completeExceptionally(new IOException("this node is stopping")));
  }
}
