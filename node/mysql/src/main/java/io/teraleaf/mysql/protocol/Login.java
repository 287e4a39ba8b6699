package io.teraleaf.mysql.protocol;

import io.teraleaf.core.access.Password;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.mysql.handler.Attempt;
import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.handler.ClientTls;
import io.teraleaf.mysql.handler.ServerVersion;
import io.teraleaf.mysql.handler.SessionStatus;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketInput;
import io.teraleaf.mysql.packet.PacketOutput;
import io.teraleaf.mysql.packet.PayloadReader;
import io.teraleaf.mysql.packet.SocketPipe;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The greeting and the proof of a password. The server holds the hashes that the fast path of
 * {@code caching_sha2_password} needs, so a password never crosses the network.
 */
final class Login {
  /** The longest packet of a client that has not logged in. */
  static final int MAX_PACKET_BYTES = 16 << 10;

  private static final String SHA2_PLUGIN = "caching_sha2_password";
  private static final String NATIVE_PLUGIN = "mysql_native_password";
  private static final int PROTOCOL_VERSION = 10;
  private static final int CHALLENGE_BYTES = 20;
  private static final int CHALLENGE_HEAD_BYTES = 8;
  private static final int SWITCH_PLUGIN = 0xFE;
  private static final int MORE_DATA = 0x01;
  private static final int FAST_PATH_SUCCEEDED = 0x03;

  private static final int PACKET_LIMIT_BYTES = 4;

  private static final int FILLER_BYTES = 23;

  private static final SecureRandom RANDOM = new SecureRandom();

  /** A user who has proved their password, and the database that they asked for, or "". */
  record Identity(String user, long accountId, String database) {}

  private final PacketInput input;
  private final PacketOutput output;
  private final Backend backend;
  private final SocketPipe pipe;
  private final byte[] challenge = new byte[CHALLENGE_BYTES];
  private Capabilities capabilities = Capabilities.OFFERED;
  private CharacterSet characterSet = CharacterSet.UTF8MB4;

  Login(PacketInput input, PacketOutput output, Backend backend, SocketPipe pipe) {
    this.input = input;
    this.output = output;
    this.backend = backend;
    this.pipe = pipe;
    // Printable, because some drivers pass the challenge through a string.
    for (int i = 0; i < challenge.length; i++) {
      challenge[i] = (byte) RANDOM.nextInt('!', '~' + 1);
    }
  }

  CharacterSet characterSet() {
    return characterSet;
  }

  Capabilities capabilities() {
    return capabilities;
  }

  /** Runs the handshake up to, but not including, its final OK. */
  Identity handshake(long connectionId) {
    Optional<ClientTls> tls = backend.tls();
    greet(connectionId, Capabilities.OFFERED.flags() | (tls.isPresent() ? Capabilities.TLS : 0));
    PayloadReader response = readPacket();
    Capabilities requested = readCapabilities(response);
    if (requested.has(Capabilities.TLS) && response.remaining() == 0) {
      pipe.startTls(
          tls.orElseThrow(() -> SqlException.notSupported("TLS without --tls-cert"))
              .engines()
              .get());
      response = readPacket();
      requested = readCapabilities(response);
    } else if (tls.filter(ClientTls::required).isPresent()) {
      throw new SqlException(
          ErrorCode.TLS_REQUIRED,
          "Connections without TLS are refused, since the server has --require-tls");
    }
    capabilities = requested.offeredPart();
    String user = response.terminated();
    boolean longProof = capabilities.has(Capabilities.LONG_AUTHENTICATION_DATA);
    byte[] proof = response.bytes(longProof ? response.number() : response.fixed(1));
    String database =
        capabilities.has(Capabilities.CONNECT_WITH_DATABASE) ? response.terminated() : "";
    return new Identity(
        user, authenticate(user, response.terminated().equals(SHA2_PLUGIN), proof), database);
  }

  private Capabilities readCapabilities(PayloadReader response) {
    Capabilities requested = new Capabilities((int) response.fixed(4));
    if (!requested.has(Capabilities.PROTOCOL_41)) {
      throw badHandshake("protocol 4.1 is required");
    }
    response.skip(PACKET_LIMIT_BYTES);
    // As in MySQL, a collation that the server lacks leaves its default.
    characterSet =
        Collation.find((int) response.fixed(1))
            .map(Collation::characterSet)
            .filter(CharacterSet::extendsAscii)
            .orElse(CharacterSet.UTF8MB4);
    response.skip(FILLER_BYTES);
    return requested;
  }

  /** Runs COM_CHANGE_USER up to, but not including, its final OK. */
  Identity changeUser(PayloadReader command) {
    String user = command.terminated();
    byte[] proof = command.bytes(command.fixed(1));
    String database = command.terminated();
    command.skip(Math.min(2, command.remaining()));
    return new Identity(
        user, authenticate(user, command.terminated().equals(SHA2_PLUGIN), proof), database);
  }

  private void greet(long connectionId, int offered) {
    ByteWriter out = output.begin();
    out.writeByte(PROTOCOL_VERSION);
    Fields.terminated(out, ServerVersion.TEXT);
    Fields.fixed(out, connectionId, 4);
    out.writeRaw(challenge, 0, CHALLENGE_HEAD_BYTES);
    out.writeByte(0);
    Fields.fixed(out, offered, 2);
    out.writeByte(Collation.DEFAULT.id());
    Fields.fixed(out, Replies.flags(SessionStatus.INITIAL), 2);
    Fields.fixed(out, offered >>> 16, 2);
    out.writeByte(CHALLENGE_BYTES + 1);
    out.writeRaw(new byte[10], 0, 10);
    out.writeRaw(challenge, CHALLENGE_HEAD_BYTES, CHALLENGE_BYTES - CHALLENGE_HEAD_BYTES);
    out.writeByte(0);
    Fields.terminated(out, SHA2_PLUGIN);
    output.end();
    output.flush();
  }

  /**
   * A client that opened with another plugin than the greeting's may have sent no proof, so it is
   * asked for one by the plugin that all older clients have.
   */
  private long authenticate(String user, boolean sha2, byte[] firstProof) {
    boolean switches = !sha2 && capabilities.has(Capabilities.PLUGIN_AUTHENTICATION);
    byte[] proof = switches ? switchToNative() : firstProof;
    // One client library spells the empty password as a single zero.
    boolean empty = proof.length == 0 || (proof.length == 1 && proof[0] == 0);
    Predicate<Password> isProved =
        password ->
            password.isEmpty()
                ? empty
                : sha2
                    ? password.matchesSha2(challenge, proof)
                    : password.matchesNative(challenge, proof);
    long accountId =
        backend.authenticate(
            new Attempt(user, pipe.remoteAddress(), pipe.tlsSession() != null, !empty, isProved));
    if (sha2 && !empty) {
      ByteWriter out = output.begin();
      out.writeByte(MORE_DATA);
      out.writeByte(FAST_PATH_SUCCEEDED);
      output.end();
    }
    return accountId;
  }

  private byte[] switchToNative() {
    ByteWriter out = output.begin();
    out.writeByte(SWITCH_PLUGIN);
    Fields.terminated(out, NATIVE_PLUGIN);
    out.writeRaw(challenge, 0, CHALLENGE_BYTES);
    out.writeByte(0);
    output.end();
    output.flush();
    PayloadReader response = readPacket();
    return response.bytes(response.remaining());
  }

  private PayloadReader readPacket() {
    input.beginPacket();
    PayloadReader packet = input.readAll(MAX_PACKET_BYTES);
    if (packet == null) {
      throw badHandshake("a packet is longer than " + MAX_PACKET_BYTES + " bytes");
    }
    return packet;
  }

  private static SqlException badHandshake(String reason) {
    return new SqlException(ErrorCode.BAD_HANDSHAKE, "Bad handshake: " + reason);
  }
}
