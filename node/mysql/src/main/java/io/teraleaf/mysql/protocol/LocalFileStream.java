package io.teraleaf.mysql.protocol;

import io.teraleaf.mysql.packet.PacketInput;
import java.io.InputStream;
import java.util.Objects;

/** A client's file, which comes as packets and ends with an empty one. */
final class LocalFileStream extends InputStream {
  private final PacketInput input;
  private boolean ended;

  LocalFileStream(PacketInput input) {
    this.input = input;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public synchronized int read(byte[] target, int from, int length) {
    Objects.checkFromIndexSize(from, length, target.length);
    if (length == 0) {
      return 0;
    }
    while (!ended) {
      int count = input.read(target, from, length);
      if (count >= 0) {
        return count;
      }
      ended = !input.beginPacket();
    }
    return -1;
  }

  /** A client reads no reply before it has sent its whole file. */
  synchronized void discardRest() {
    while (!ended) {
      input.skipPacket();
      ended = !input.beginPacket();
    }
  }
}
