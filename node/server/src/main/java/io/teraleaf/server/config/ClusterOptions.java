package io.teraleaf.server.config;

import io.teraleaf.cluster.transport.Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How a node finds the others and is known to them.
 *
 * @param join nodes of the cluster that it joins; none to found one
 * @param advertise where others should dial it; port 0 stands for the node port
 * @param zone empty if it is not known
 * @param redundancyDelay how long an offline leaf keeps its copies before they are made elsewhere
 */
public record ClusterOptions(
    List<Address> join,
    Optional<Address> advertise,
    String hostName,
    String zone,
    Duration redundancyDelay,
    Optional<TlsFiles> tls) {
  public static final Duration DEFAULT_REDUNDANCY_DELAY = Duration.ofMinutes(5);

  public ClusterOptions {
    join = List.copyOf(join);
    checkName("--host-name", hostName);
    checkName("--zone", zone);
    if (advertise.filter(Address::isWildcard).isPresent()) {
      throw new StartRefused("--advertise must be an address that other nodes can dial");
    }
  }

  /** The defaults for all else. */
  public static ClusterOptions joining(List<Address> join, String hostName) {
    return new ClusterOptions(
        join, Optional.empty(), hostName, "", DEFAULT_REDUNDANCY_DELAY, Optional.empty());
  }

  private static void checkName(String flag, String name) {
    if (!name.matches("[!-~]{0,253}")) {
      throw new StartRefused(flag + " must be at most 253 ASCII characters, without spaces");
    }
  }
}
