package io.teraleaf.cluster.simulation.machines;

import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.transport.Network;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Function;

/** One end of a connection, with the frames that are on their way to it. */
final class Wire implements Network.Link {
  private static final long TICK_NANOS = Duration.ofSeconds(1).toNanos();

  /**
   * @param frame null for the end of the stream
   */
  private record Arrival(long due, byte[] frame) {}

  final Port port;
  private final Wires wires;
  private final Deque<Arrival> arriving = new ArrayDeque<>();
  private Wire peer;
  private Network.Receiver receiver;
  private boolean closed;

  Wire(Port port) {
    this.port = port;
    wires = port.wires;
    wires.open.add(this);
  }

  void joinWith(Wire other) {
    peer = other;
    other.peer = this;
  }

  Port sender() {
    return peer.port;
  }

  void attach(Function<Network.Link, Network.Receiver> receiverOf) {
    receiver = receiverOf.apply(this);
    tickLater();
  }

  @Override
  public String remoteHost() {
    return peer.port.address.host();
  }

  @Override
  public void send(byte[] header, byte[] body, int from, int length) {
    if (!closed) {
      byte[] frame = Arrays.copyOf(header, header.length + length);
      System.arraycopy(body, from, frame, header.length, length);
      peer.expect(frame);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      peer.expect(null);
      end("the connection was closed");
    }
  }

  /** Its peer learns of it only once something that it sends reaches the machine again. */
  void vanish() {
    closed = true;
    wires.open.remove(this);
    loseUnsent();
  }

  void reset() {
    if (!closed) {
      loseUnsent();
      close();
    }
  }

  /** Frames that are on their way may not have left the machine yet. */
  private void loseUnsent() {
    for (int lost = Chance.between(0, peer.arriving.size()); lost > 0; lost--) {
      peer.arriving.removeLast();
    }
  }

  private void expect(byte[] frame) {
    long latency = wires.latencyNanos(peer.port.machine, port.machine);
    arriving.add(new Arrival(Scheduler.now() + latency, frame));
    deliverAfter(latency);
  }

  void deliverAfter(long nanos) {
    Scheduler.get().after(nanos, this::deliver);
  }

  private void deliver() {
    while (!arriving.isEmpty()
        && arriving.element().due() <= Scheduler.now()
        && wires.carries(peer.port.machine, port.machine)) {
      byte[] frame = arriving.remove().frame();
      if (frame == null) {
        end("the connection was closed");
      } else if (closed) {
        peer.expect(null);
      } else {
        port.post(() -> receiver.onFrame(frame));
      }
    }
  }

  private void end(String reason) {
    if (!closed) {
      closed = true;
      wires.open.remove(this);
      port.post(() -> receiver.onClosed(reason));
    }
  }

  private void tickLater() {
    Scheduler.get().after(TICK_NANOS, () -> port.post(this::tick));
  }

  private void tick() {
    if (!closed) {
      receiver.onTick();
      tickLater();
    }
  }
}
