package io.teraleaf.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** A client that sends whatever bytes a test gives it. */
final class RawClient implements AutoCloseable {
  static final int PROTOCOL_41 = 1 << 9 | 1 << 15 | 1 << 19;
  static final int LOCAL_FILES = 1 << 7;
  static final int TLS = 1 << 11;
  static final int MULTI_STATEMENTS = 1 << 16;
  static final int DEPRECATE_EOF = 1 << 24;
  static final int QUERY = 0x03;

  private final Socket socket;
  private final DataInputStream input;
  private int sequence;

  RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(20_000);
    socket.setTcpNoDelay(true);
    input = new DataInputStream(socket.getInputStream());
  }

  static RawClient loggedIn(int port, int capabilities) throws IOException {
    RawClient client = new RawClient(port);
    client.read();
    client.send(handshakeResponse(PROTOCOL_41 | capabilities, "guest\0\0caching_sha2_password\0"));
    assertThat(client.read()[0]).isZero();
    return client;
  }

  static byte[] handshakeResponse(int capabilities, String tail) {
    return ByteBuffer.allocate(32 + tail.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(capabilities)
        .put(32, tail.getBytes(StandardCharsets.ISO_8859_1))
        .array();
  }

  /** Each character of the argument is one byte. */
  void command(int command, String argument) throws IOException {
    sequence = 0;
    send(((char) command + argument).getBytes(StandardCharsets.ISO_8859_1));
  }

  void commandInHex(int command, String hex) throws IOException {
    command(command, new String(HexFormat.of().parseHex(hex), StandardCharsets.ISO_8859_1));
  }

  void send(byte[] payload) throws IOException {
    sendFrame(payload.length, sequence++, payload);
  }

  void sendFrame(int claimedLength, int number, byte[] payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(4 + payload.length).order(ByteOrder.LITTLE_ENDIAN);
    socket.getOutputStream().write(frame.putInt(claimedLength | number << 24).put(payload).array());
  }

  byte[] read() throws IOException {
    int header = Integer.reverseBytes(input.readInt());
    sequence = (header >>> 24) + 1;
    byte[] payload = new byte[header & 0xFF_FFFF];
    input.readFully(payload);
    return payload;
  }

  String readHex() throws IOException {
    return HexFormat.of().formatHex(read());
  }

  String readText() throws IOException {
    return new String(read(), UTF_8);
  }

  int readErrorCode() throws IOException {
    byte[] packet = read();
    assertThat(packet[0]).isEqualTo((byte) 0xFF);
    return (packet[1] & 0xFF) | (packet[2] & 0xFF) << 8;
  }

  /** The one short value of a result, on a connection with {@link #DEPRECATE_EOF}. */
  String queryValue(String sql) throws IOException {
    command(QUERY, sql);
    assertThat(readHex()).isEqualTo("01");
    read();
    String value = readText().substring(1);
    assertThat(readHex()).startsWith("fe");
    return value;
  }

  void assertDisconnected() {
    assertThatThrownBy(this::read).isInstanceOf(EOFException.class);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
