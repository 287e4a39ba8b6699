package io.teraleaf.cluster.simulation.machines;

import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.SimulatedProcess;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Network;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;

/** The network as one process sees it. One thread tells its links' receivers of their events. */
final class Port implements Network {
  private static final long CONNECT_TIMEOUT_NANOS = Duration.ofSeconds(2).toNanos();
  private static final Duration CONNECT_RETRY = Duration.ofMillis(250);

  final Wires wires;
  final String machine;
  final SimulatedProcess process;
  final Address address;
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private Function<Link, Receiver> accept;
  private boolean closed;

  Port(Wires wires, String machine, Address address, SimulatedProcess process) {
    this.wires = wires;
    this.machine = machine;
    this.address = address;
    this.process = process;
    process.start("network", this::runEvents);
  }

  @Override
  public Address listen(Address bind, Function<Link, Receiver> acceptLink) {
    accept = acceptLink;
    wires.listeners.put(bind, this);
    return bind;
  }

  @Override
  public void connect(Address target, Function<Link, Receiver> connected) {
    Port other = reach(target);
    Wire near = new Wire(this);
    Wire far = new Wire(other);
    near.joinWith(far);
    other.post(() -> far.attach(other.accept));
    CompletableFuture<Boolean> attached = new CompletableFuture<>();
    post(() -> {
      near.attach(connected);
      attached.complete(true);
    });
    attached.join();
  }

  private Port reach(Address target) {
    long deadline = Scheduler.now() + CONNECT_TIMEOUT_NANOS;
    while (Scheduler.now() < deadline) {
      Port other = wires.listeners.get(target);
      if (other != null
          && wires.carries(machine, other.machine)
          && wires.carries(other.machine, machine)) {
        long roundTrip =
            wires.latencyNanos(machine, other.machine) + wires.latencyNanos(other.machine, machine);
        Waits.pause(Math.min(roundTrip, CONNECT_TIMEOUT_NANOS));
        if (closed || other.closed || roundTrip > CONNECT_TIMEOUT_NANOS) {
          break;
        }
        return other;
      }
      Waits.pause(CONNECT_RETRY);
    }
    throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "Cannot reach " + target);
  }

  @Override
  public void close() {
    ownWires().forEach(Wire::close);
    closed = true;
  }

  /** Goes without a word, as when the power fails. */
  void vanish() {
    ownWires().forEach(Wire::vanish);
    closed = true;
  }

  void post(Runnable event) {
    events.add(event);
  }

  private List<Wire> ownWires() {
    return wires.open.stream().filter(wire -> wire.port.equals(this)).toList();
  }

  private void runEvents() {
    try {
      while (true) {
        events.take().run();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
