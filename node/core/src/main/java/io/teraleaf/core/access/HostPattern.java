package io.teraleaf.core.access;

import io.teraleaf.core.schema.Account;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Optional;
import java.util.OptionalInt;

/** The host of an account, which is matched against a client's address. No name is looked up. */
public final class HostPattern {
  private static final String LOOPBACK = "localhost";

  private HostPattern() {}

  /** Whether it is a name, or in another way can match no address. */
  public static boolean matchesNothing(String host) {
    return !host.equals(LOOPBACK)
        && network(host).isEmpty()
        && !host.matches("(?=.*[%_])([0-9.%_]*|(?=.*:)[0-9a-f:%_]*)");
  }

  /** Empty unless the address matches. Of several hosts that match, the greatest counts. */
  static OptionalInt closeness(String host, InetAddress address) {
    if (host.equals(LOOPBACK)) {
      // Between a single address and any wider network.
      int closeness = Network.closeness(Byte.SIZE * address.getAddress().length) - 1;
      return address.isLoopbackAddress() ? OptionalInt.of(closeness) : OptionalInt.empty();
    }
    Optional<Network> network = network(host);
    if (network.isPresent()) {
      return network.get().closeness(address);
    }
    Wildcards pattern = Wildcards.of(host);
    return pattern.covers(Wildcards.literal(address.getHostAddress()))
        ? OptionalInt.of(2 * pattern.fixedLength() + (host.equals("%") ? 0 : 1))
        : OptionalInt.empty();
  }

  private record Network(InetAddress base, BigInteger mask) {
    static int closeness(int fixedBits) {
      return 2 * (Account.MAX_HOST_LENGTH + 1 + fixedBits);
    }

    OptionalInt closeness(InetAddress address) {
      return address.getAddress().length == base.getAddress().length
              && bits(address).and(mask).equals(bits(base).and(mask))
          ? OptionalInt.of(closeness(mask.bitCount()))
          : OptionalInt.empty();
    }
  }

  /** An address, alone or with the length of a prefix or a mask. */
  private static Optional<Network> network(String host) {
    String[] parts = host.split("/", 2);
    try {
      InetAddress base = address(parts[0]);
      int width = Byte.SIZE * base.getAddress().length;
      if (parts.length == 2 && parts[1].contains(".")) {
        return Optional.of(new Network(base, bits(address(parts[1]))))
            .filter(_ -> base instanceof Inet4Address);
      }
      int prefix = parts.length == 1 ? width : Integer.parseInt(parts[1]);
      return prefix < 0 || prefix > width
          ? Optional.empty()
          : Optional.of(
              new Network(
                  base,
                  BigInteger.ONE
                      .shiftLeft(prefix)
                      .subtract(BigInteger.ONE)
                      .shiftLeft(width - prefix)));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static InetAddress address(String text) {
    // The JDK also reads short forms such as 10.1, and takes a % for a scope.
    if (!text.matches("(\\d+\\.){3}\\d+|[0-9a-f]*:[0-9a-f:.]*")) {
      throw new IllegalArgumentException(text);
    }
    return InetAddress.ofLiteral(text);
  }

  private static BigInteger bits(InetAddress address) {
    return new BigInteger(1, address.getAddress());
  }
}
