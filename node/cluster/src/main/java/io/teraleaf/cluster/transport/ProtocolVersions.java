package io.teraleaf.cluster.transport;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;

/**
 * The versions of the node protocol that a release speaks: its own and the one before, so that a
 * cluster is upgraded one node at a time.
 */
public record ProtocolVersions(int oldest, int newest) {
  public static final ProtocolVersions CURRENT = new ProtocolVersions(1, 1);

  /** The highest version that both speak. */
  int agreeWith(ProtocolVersions other) {
    int highest = Math.min(newest, other.newest);
    if (highest < Math.max(oldest, other.oldest)) {
      throw new SqlException(
          ErrorCode.BAD_HANDSHAKE,
          "it speaks node protocol %s, and this node speaks %s; upgrade by one version at a time"
              .formatted(other, this));
    }
    return highest;
  }

  void write(ByteWriter out) {
    out.writeInt(oldest);
    out.writeInt(newest);
  }

  static ProtocolVersions read(ByteReader in) {
    return new ProtocolVersions(in.readInt(), in.readInt());
  }

  @Override
  public String toString() {
    return oldest == newest ? Integer.toString(newest) : oldest + " to " + newest;
  }
}
