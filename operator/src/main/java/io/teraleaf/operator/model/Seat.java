package io.teraleaf.operator.model;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A numbered place in a cluster. Its pod and its claim have its name. A new volume in the same seat
 * is a new node, which replaces the old one.
 */
public record Seat(String cluster, Role role, int ordinal) implements Comparable<Seat> {
  private static final Pattern SUFFIX = Pattern.compile("-(aggregator|leaf)-(0|[1-9][0-9]{0,3})");
  private static final Comparator<Seat> ORDER =
      Comparator.comparing(Seat::cluster).thenComparing(Seat::role).thenComparingInt(Seat::ordinal);

  /** The seat whose pod and claim have this name. */
  public static Optional<Seat> named(String cluster, String name) {
    if (!name.startsWith(cluster)) {
      return Optional.empty();
    }
    Matcher suffix = SUFFIX.matcher(name.substring(cluster.length()));
    return suffix.matches()
        ? Optional.of(
            new Seat(
                cluster,
                Role.valueOf(suffix.group(1).toUpperCase(Locale.ROOT)),
                Integer.parseInt(suffix.group(2))))
        : Optional.empty();
  }

  /** The seat whose node the database lists with this host. */
  public static Optional<Seat> at(String cluster, String host) {
    return named(cluster, host.split("\\.", 2)[0]).filter(seat -> seat.host().equals(host));
  }

  public String name() {
    return cluster + "-" + role.label() + "-" + ordinal;
  }

  /** The name that its node advertises, which resolves within the namespace. */
  public String host() {
    return name() + "." + new Names(cluster).nodesService();
  }

  @Override
  public int compareTo(Seat other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return name();
  }
}
