package io.teraleaf.mysql.protocol;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Failures;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketInput;
import io.teraleaf.mysql.packet.PacketOutput;
import io.teraleaf.mysql.packet.PayloadReader;
import io.teraleaf.mysql.packet.Sequence;
import io.teraleaf.mysql.packet.SocketPipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One client, from the greeting to the end of its session. */
public final class Connection {
  private static final int QUIT = 0x01;
  private static final int INIT_DB = 0x02;
  private static final int QUERY = 0x03;
  private static final int FIELD_LIST = 0x04;
  private static final int STATISTICS = 0x09;
  private static final int PING = 0x0E;
  private static final int CHANGE_USER = 0x11;
  private static final int STATEMENT_PREPARE = 0x16;
  private static final int STATEMENT_EXECUTE = 0x17;
  private static final int STATEMENT_SEND_LONG_DATA = 0x18;
  private static final int STATEMENT_CLOSE = 0x19;
  private static final int STATEMENT_RESET = 0x1A;
  private static final int SET_OPTION = 0x1B;
  private static final int STATEMENT_FETCH = 0x1C;
  private static final int RESET_CONNECTION = 0x1F;

  private final long id;
  private final SocketPipe pipe;
  private final Backend backend;
  private final int maxPacketBytes;
  private final Sequence sequence = new Sequence();
  private final PacketInput input;
  private final PacketOutput output;
  private final Login login;
  private volatile @Nullable SessionHandler session;
  private String user = "";

  /** Set while a failure would leave the client without a session, or out of step. */
  private boolean failureIsFatal = true;

  public Connection(long id, SocketPipe pipe, Backend backend, int maxPacketBytes) {
    this.id = id;
    this.pipe = pipe;
    this.backend = backend;
    this.maxPacketBytes = maxPacketBytes;
    input = new PacketInput(pipe, sequence);
    output = new PacketOutput(pipe, sequence);
    login = new Login(input, output, backend, pipe.remoteHost());
  }

  /** Sends an error in place of the greeting and disconnects, without blocking. */
  public static void refuse(SocketPipe pipe, SqlException reason) {
    PacketOutput output = new PacketOutput(pipe, new Sequence());
    Replies.refusal(output, reason);
    output.flush();
    pipe.close();
  }

  /** Blocks until the connection has ended and its session is closed. */
  public void serve(Runnable onLogin) {
    pipe.onClose(this::cancel);
    try {
      reply(() -> startSession(login.handshake(id)));
      if (!pipe.isClosed()) {
        onLogin.run();
      }
      while (!pipe.isClosed()) {
        reply(this::runCommand);
      }
    } catch (SqlException _) {
      // Only a write to a client that is gone ends here, so there is nobody to tell.
    } finally {
      closeSession();
      pipe.close();
    }
  }

  private void reply(Runnable step) {
    try {
      step.run();
      output.flush();
    } catch (RuntimeException | Error failure) {
      Replies.error(output, Failures.forClient(failure));
      output.flush();
      if (failureIsFatal || sequence.isLost()) {
        pipe.close();
      }
    }
  }

  private void runCommand() {
    SessionHandler current = requireNonNull(session);
    PayloadReader command = readCommand(current.timeouts());
    switch ((int) command.fixed(1)) {
      case QUERY ->
          new QueryExchange(input, output, login.capabilities(), current).run(command.statement());
      case QUIT -> pipe.close();
      case INIT_DB -> {
        current.useDatabase(command.terminated());
        Replies.ok(output, Completion.NONE, current.status());
      }
      case FIELD_LIST -> listFields(current, command.terminated());
      case STATISTICS -> {
        Fields.bare(output.begin(), backend.statistics());
        output.end();
      }
      case PING -> Replies.ok(output, Completion.NONE, current.status());
      // Drivers switch multi-statements on ahead of need; a text that has several is refused then.
      case SET_OPTION -> Replies.endOfList(output, login.capabilities(), current.status());
      case CHANGE_USER -> {
        failureIsFatal = true;
        startSession(login.changeUser(command));
      }
      case RESET_CONNECTION ->
          startSession(
              new Login.Identity(
                  user, Objects.requireNonNullElse(current.status().database(), "")));
      case STATEMENT_PREPARE, STATEMENT_EXECUTE, STATEMENT_RESET, STATEMENT_FETCH ->
          throw SqlException.notSupported("prepared statements");
      case STATEMENT_CLOSE, STATEMENT_SEND_LONG_DATA -> {
        // The protocol allows no reply to these.
      }
      default -> throw new SqlException(ErrorCode.UNKNOWN_COMMAND, "Unknown command");
    }
  }

  private PayloadReader readCommand(Timeouts timeouts) {
    input.setTimeouts(timeouts);
    output.setTimeouts(timeouts);
    failureIsFatal = true;
    input.beginCommand();
    PayloadReader command = input.readAll(maxPacketBytes);
    if (command == null) {
      // Closing on a client that is still writing would hide the error from it.
      input.skipPacket();
      throw new SqlException(
          ErrorCode.PACKET_TOO_LARGE, "Got a packet bigger than 'max_allowed_packet' bytes");
    }
    failureIsFatal = false;
    return command;
  }

  private void startSession(Login.Identity identity) {
    failureIsFatal = true;
    closeSession();
    user = identity.user();
    SessionHandler opened = backend.openSession(new Client(id, user, pipe.remoteHost()));
    session = opened;
    if (!identity.database().isEmpty()) {
      opened.useDatabase(identity.database());
    }
    Replies.ok(output, Completion.NONE, opened.status());
  }

  private void listFields(SessionHandler current, String table) {
    for (ResultColumn column : current.columnsOf(table)) {
      ByteWriter out = output.begin();
      ColumnDefinitions.write(out, column);
      // The default value; clients ask only in order to complete names.
      out.writeByte(TextRows.NULL);
      output.end();
    }
    Replies.endOfList(output, login.capabilities(), current.status());
  }

  private void cancel() {
    SessionHandler current = session;
    if (current != null) {
      current.cancel();
    }
  }

  private void closeSession() {
    SessionHandler current = session;
    session = null;
    if (current != null) {
      current.close();
    }
  }
}
