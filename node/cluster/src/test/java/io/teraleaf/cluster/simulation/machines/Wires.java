package io.teraleaf.cluster.simulation.machines;

import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.transport.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The network between machines, which are known by name. Like TCP it delays, but never reorders.
 */
public final class Wires {
  private record Way(String from, String to) {}

  final Map<Address, Port> listeners = new HashMap<>();
  final Set<Wire> open = new LinkedHashSet<>();
  private final Set<String> poweredOff = new HashSet<>();

  /** Once for each fault that blocks it. */
  private final List<Way> blocked = new ArrayList<>();

  private final Map<String, Duration> lags = new HashMap<>();
  private final double longestMillis = Chance.oneOf(List.of(0.2, 1.0, 5.0));

  /** Holds back what one machine sends to another, until the result is run. */
  public Runnable block(String from, String to) {
    Way way = new Way(from, to);
    blocked.add(way);
    return () -> {
      blocked.remove(way);
      // Each connection goes on at its own next retransmission.
      for (Wire wire : open) {
        if (wire.sender().machine.equals(from) && wire.port.machine.equals(to)) {
          wire.deliverAfter(Chance.millis(1, 1000).toNanos());
        }
      }
    };
  }

  /** Makes each frame from or to a machine take up to that much longer. */
  public void lag(String machine, Duration most) {
    lags.put(machine, most);
  }

  /** Ends a machine's connections with another, and loses frames in them. */
  public void reset(String machine, String other) {
    for (Wire wire : List.copyOf(open)) {
      if (wire.port.machine.equals(machine) && wire.sender().machine.equals(other)) {
        wire.reset();
      }
    }
  }

  void setPowered(String machine, boolean powered) {
    var _ = powered ? poweredOff.remove(machine) : poweredOff.add(machine);
  }

  boolean carries(String from, String to) {
    return !poweredOff.contains(to) && (blocked.isEmpty() || !blocked.contains(new Way(from, to)));
  }

  long latencyNanos(String from, String to) {
    long lag =
        lags.getOrDefault(from, Duration.ZERO).plus(lags.getOrDefault(to, Duration.ZERO)).toNanos();
    return Chance.millis(0.05, longestMillis).toNanos() + Scheduler.random().nextLong(lag + 1);
  }
}
