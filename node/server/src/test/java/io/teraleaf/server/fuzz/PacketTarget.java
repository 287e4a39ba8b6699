package io.teraleaf.server.fuzz;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.mysql.handler.Failures;
import io.teraleaf.mysql.packet.SocketPipe;
import io.teraleaf.mysql.protocol.Connection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.logging.Logger;

/**
 * All that a client sends, from the handshake on. An input that starts with a zero is sent as it
 * is. Any other is a list of packets, each a sequence number and a payload, that get right lengths.
 */
final class PacketTarget implements Target {
  private static final String BETWEEN_PACKETS = "\u00c0\u00c1";
  private static final int MAX_PACKET_BYTES = 4096;

  /** A connection logs here what it did not expect, and goes on. */
  private static final Logger FAILURES = Logger.getLogger(Failures.class.getName());

  @Override
  public boolean read(byte[] input) throws IOException {
    boolean raw = input.length > 0 && input[0] == 0;
    byte[] sent = raw ? Arrays.copyOfRange(input, 1, input.length) : framed(input);
    EchoBackend backend = new EchoBackend();
    List<Throwable> unexpected = new ArrayList<>();
    FAILURES.setFilter(entry -> entry.getThrown() != null && !unexpected.add(entry.getThrown()));
    try {
      SocketPipe pipe = new SocketPipe(new PlayedSocket(sent));
      MemoryBudget commands = MemoryBudget.root("commands", Long.MAX_VALUE);
      new Connection(1, pipe, backend, MAX_PACKET_BYTES, commands, Duration.ofHours(1)).serve();
    } finally {
      FAILURES.setFilter(null);
    }
    if (!unexpected.isEmpty()) {
      throw new AssertionError("A client got an internal error", unexpected.getFirst());
    }
    if (backend.open != 0) {
      throw new AssertionError(backend.open + " sessions or statements were left open");
    }
    return backend.completed > 0;
  }

  private static byte[] framed(byte[] packets) {
    ByteArrayOutputStream frames = new ByteArrayOutputStream();
    for (String packet :
        new String(packets, StandardCharsets.ISO_8859_1).split(BETWEEN_PACKETS, -1)) {
      int length = Math.max(0, packet.length() - 1);
      frames.writeBytes(new byte[] {(byte) length, (byte) (length >> 8), 0});
      frames.writeBytes(packet.getBytes(StandardCharsets.ISO_8859_1));
    }
    return frames.toByteArray();
  }

  @Override
  public List<byte[]> seeds() {
    String login = hex("01 88822901 00000001 ff") + "\0".repeat(23) + "root\0\2ab" + "shop\0";
    String sha2 = login + "caching_sha2_password\0";
    String query = "\0\3SELECT 'a\u00ff', `b` /* c */; SELECT \"d\"";
    String prepare = "\0\u0016???";
    String run = "00 17 01000000 00 01000000 00 01 ";
    List<byte[]> seeds = new ArrayList<>();
    for (List<String> packets :
        List.of(
            List.of(login + "other\0", "\3" + "p".repeat(20), query, "\0\2db", "\0\4t\0", "\0\t"),
            List.of(sha2, "\0\3load", "\2first", "\3second", "\4", hex("00 1b 0100"), "\0\u000e"),
            List.of(sha2, "\0\u0011me\0\1xdb\0\u00ff\0caching_sha2_password\0", "\0\u001f", query),
            List.of(
                sha2, prepare, hex(run + "0100 0880 0500 7f 0102030405060780 000000000000f03f")),
            List.of(sha2, prepare, hex(run + "f600 0400 fe00 06312e35652d32 0000803f 02c3a9")),
            List.of(
                sha2,
                prepare,
                hex(
                    run
                        + "0a00 0c00 0b00 04ea070101 0bea070c1f173b3b01000000"
                        + "0c0101000000020304f4010000")),
            List.of(
                sha2,
                prepare,
                hex("00 18 01000000 0100 616263"),
                hex("00 17 01000000 01 01000000 04 01 0200 fc00 0600 0100"),
                hex("00 1c 01000000 01000000"),
                hex("00 1a 01000000"),
                hex("00 19 01000000"),
                hex("00 0c 07000000"),
                "\0\1"))) {
      seeds.add(String.join(BETWEEN_PACKETS, packets).getBytes(StandardCharsets.ISO_8859_1));
    }
    ByteArrayOutputStream raw = new ByteArrayOutputStream();
    raw.write(0);
    raw.writeBytes(framed(seeds.get(1)));
    seeds.add(raw.toByteArray());
    return seeds;
  }

  private static String hex(String digits) {
    return new String(
        HexFormat.of().parseHex(digits.replace(" ", "")), StandardCharsets.ISO_8859_1);
  }

  @Override
  public int repeatableRuns() {
    return 10_000;
  }
}
