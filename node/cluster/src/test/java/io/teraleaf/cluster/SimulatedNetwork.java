package io.teraleaf.cluster;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Network;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Links in memory between the nodes of one test. Time passes only by {@link #tick}. */
final class SimulatedNetwork {
  private final Map<Address, Endpoint> listeners = new ConcurrentHashMap<>();
  private final Set<End> ends = ConcurrentHashMap.newKeySet();
  private final Queue<CompletableFuture<?>> closings = new ConcurrentLinkedQueue<>();
  private volatile Runnable beforeEachFrame = () -> {};

  /** The network of one life of a node. */
  Endpoint endpoint() {
    return new Endpoint();
  }

  void beforeEachFrame(Runnable action) {
    beforeEachFrame = action;
  }

  /** Lets one heartbeat interval pass, and waits until its heartbeats have arrived. */
  void tick() {
    for (End end : ends) {
      end.post(Network.Receiver::onTick).join();
      end.peer().post(_ -> {}).join();
    }
  }

  /** Waits until both ends of every broken link know of it. */
  void awaitClosings() {
    closings.forEach(CompletableFuture::join);
  }

  final class Endpoint implements Network {
    private volatile @Nullable Function<Link, Receiver> accept;
    private volatile boolean closed;
    private volatile boolean frozen;
    private volatile boolean dials = true;

    @Override
    public Address listen(Address address, Function<Link, Receiver> acceptLink) {
      accept = acceptLink;
      listeners.put(address, this);
      return address;
    }

    @Override
    public void connect(Address address, Function<Link, Receiver> connected) {
      synchronized (SimulatedNetwork.this) {
        Endpoint other = listeners.get(address);
        if (closed || frozen || !dials || other == null || other.closed || other.frozen) {
          throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "Cannot reach " + address);
        }
        End near = new End(this);
        End far = new End(other);
        near.peer = far;
        far.peer = near;
        ends.addAll(List.of(near, far));
        far.receiver.complete(requireNonNull(other.accept).apply(far));
        near.receiver.complete(connected.apply(near));
      }
    }

    /** The node keeps its links, and can make no more. */
    void stopDialling() {
      dials = false;
    }

    /** Loses every frame from and to the node from now on. */
    void freeze() {
      frozen = true;
    }

    boolean isFrozen() {
      return frozen;
    }

    /** The links that have lost frames break. */
    void thaw() {
      cut();
      frozen = false;
    }

    /** Breaks the node's links, losing the frames in them. */
    void cut() {
      synchronized (SimulatedNetwork.this) {
        List<End> own = ends.stream().filter(end -> end.owner == this).toList();
        // All at once, or the node could report the loss of one link through another.
        for (End end : own) {
          end.broken = true;
          end.peer().broken = true;
        }
        own.forEach(End::close);
      }
    }

    @Override
    public void close() {
      closed = true;
      cut();
    }
  }

  private final class End implements Network.Link {
    private final Endpoint owner;
    private final CompletableFuture<Network.Receiver> receiver = new CompletableFuture<>();
    private CompletableFuture<Network.Receiver> lastEvent = receiver;
    private volatile @Nullable End peer;
    private volatile boolean broken;

    End(Endpoint owner) {
      this.owner = owner;
    }

    End peer() {
      return requireNonNull(peer);
    }

    synchronized CompletableFuture<?> post(Consumer<Network.Receiver> event) {
      lastEvent =
          lastEvent.thenApplyAsync(
              target -> {
                event.accept(target);
                return target;
              },
              Thread::startVirtualThread);
      return lastEvent;
    }

    @Override
    public String remoteHost() {
      return "simulated";
    }

    @Override
    public void send(byte[] header, byte[] body, int from, int length) {
      byte[] frame = Arrays.copyOf(header, header.length + length);
      System.arraycopy(body, from, frame, header.length, length);
      var _ =
          peer()
              .post(target -> {
                beforeEachFrame.run();
                if (!broken && !owner.frozen && !peer().owner.frozen) {
                  target.onFrame(frame);
                }
              });
    }

    @Override
    public void close() {
      for (End end : List.of(this, peer())) {
        if (ends.remove(end)) {
          closings.add(end.post(target -> target.onClosed("the connection was closed")));
        }
      }
    }
  }
}
