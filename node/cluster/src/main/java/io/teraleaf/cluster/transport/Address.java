package io.teraleaf.cluster.transport;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;

/** A host and a node port. */
public record Address(String host, int port) {
  private static final int MAX_PORT = 65_535;

  /** Reads {@code HOST:PORT}; an IPv6 address goes in square brackets. */
  public static Address parse(String text) {
    if (text.matches("(\\[[^\\[\\]\\s]+]|[^\\[\\]:\\s]+):\\d{1,5}")) {
      int colon = text.lastIndexOf(':');
      int port = Integer.parseInt(text.substring(colon + 1));
      if (port >= 1 && port <= MAX_PORT) {
        return new Address(text.substring(0, colon).replaceAll("[\\[\\]]", ""), port);
      }
    }
    throw new SqlException(
        ErrorCode.BAD_ARGUMENTS,
        "'" + text + "' is not HOST:NODE_PORT with a port from 1 to " + MAX_PORT);
  }

  /** Whether it names every interface, as only a listener's may. */
  public boolean isWildcard() {
    return host.chars().allMatch(c -> c == '0' || c == '.' || c == ':');
  }

  /** This address, or if it names every interface, its port on the host that was seen to call. */
  public Address seenFrom(String callingHost) {
    return isWildcard() ? new Address(callingHost, port) : this;
  }

  public void write(ByteWriter out) {
    out.writeString(host);
    out.writeCount(port);
  }

  public static Address read(ByteReader in) {
    return new Address(in.readString(), in.readCount());
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
