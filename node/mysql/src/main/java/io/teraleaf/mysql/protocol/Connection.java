package io.teraleaf.mysql.protocol;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.mysql.handler.Encodings;
import io.teraleaf.mysql.handler.Failures;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketInput;
import io.teraleaf.mysql.packet.PacketOutput;
import io.teraleaf.mysql.packet.PayloadReader;
import io.teraleaf.mysql.packet.Sequence;
import io.teraleaf.mysql.packet.SocketPipe;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One client, from the greeting to the end of its session. */
public final class Connection {
  private static final int QUIT = 0x01;
  private static final int STATISTICS = 0x09;
  private static final int CHANGE_USER = 0x11;
  private static final int RESET_CONNECTION = 0x1F;

  private final long id;
  private final SocketPipe pipe;
  private final Backend backend;
  private final int maxPacketBytes;
  private final MemoryBudget held;
  private final long loginDeadlineNanos;
  private final Sequence sequence = new Sequence();
  private final PacketInput input;
  private final PacketOutput output;
  private final Login login;

  private volatile @Nullable Commands commands;
  private volatile boolean loggedIn;
  private volatile boolean dismissed;

  /** Set from a command's arrival until it has been answered and no transaction is open. */
  private volatile boolean busy;

  private String user = "";
  private long accountId;
  private int lastStatementId;

  /** Set while a failure would leave the client without a session, or out of step. */
  private boolean failureIsFatal = true;

  public Connection(
      long id,
      SocketPipe pipe,
      Backend backend,
      int maxPacketBytes,
      MemoryBudget held,
      Duration loginTimeout) {
    this.id = id;
    this.pipe = pipe;
    this.backend = backend;
    this.maxPacketBytes = maxPacketBytes;
    this.held = held;
    loginDeadlineNanos = System.nanoTime() + loginTimeout.toNanos();
    input = new PacketInput(pipe, sequence, held);
    output = new PacketOutput(pipe, sequence);
    login = new Login(input, output, backend, pipe);
  }

  /** Sends an error in place of the greeting and disconnects. A new socket has room for it. */
  public static void refuse(SocketPipe pipe, SqlException reason) {
    PacketOutput output = new PacketOutput(pipe, new Sequence());
    try {
      Replies.refusal(output, reason);
      output.flush();
    } catch (SqlException _) {
      // The client has left already.
    } finally {
      pipe.close();
    }
  }

  /** Greets the client and serves it. Returns when it is gone and its session is closed. */
  public void serve() {
    pipe.onClose(this::cancel);
    try {
      reply(this::logIn);
      Runnable command = this::runCommand;
      while (!pipe.isClosed()) {
        reply(command);
        output.shrink();
        Commands current = commands;
        busy = current != null && current.session().status().inTransaction();
        if (dismissed && !busy) {
          disconnect();
        }
      }
    } catch (SqlException _) {
      // Only a write to a client that is gone ends here, so there is nobody to tell.
    } finally {
      pipe.close();
      closeSession();
    }
  }

  /** Disconnects a client that is late or gone. For another thread, and does not block. */
  public void check(long nowNanos) {
    if (!loggedIn && nowNanos - loginDeadlineNanos > 0) {
      disconnect();
    } else {
      pipe.check(nowNanos);
    }
  }

  public boolean isLoggingIn() {
    return !loggedIn && !pipe.isClosed();
  }

  /** Disconnects as soon as that interrupts nothing. For any thread, and does not block. */
  public void dismiss() {
    dismissed = true;
    if (!busy) {
      disconnect();
    }
  }

  /** For any thread, and does not block. */
  public void disconnect() {
    pipe.close();
  }

  private void logIn() {
    Login.Identity identity = login.handshake(id);
    loggedIn = true;
    startSession(identity, login.capabilities().has(Capabilities.MULTI_STATEMENTS));
  }

  private void reply(Runnable step) {
    try {
      try {
        step.run();
      } finally {
        input.release();
      }
      output.flush();
    } catch (RuntimeException | Error failure) {
      Commands current = commands;
      Encodings encodings = current == null ? Encodings.UTF8 : current.session().encodings();
      Replies.error(output, Failures.forClient(failure), encodings.results());
      output.flush();
      if (failureIsFatal || sequence.isLost()) {
        pipe.close();
      }
    }
  }

  private void runCommand() {
    Commands current = requireNonNull(commands);
    PayloadReader command = readCommand(current.session());
    if (!busy) {
      busy = true;
      if (dismissed) {
        // The other thread may have seen no command yet, and be closing the socket.
        failureIsFatal = true;
        throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
      }
    }
    int code = (int) command.fixed(1);
    switch (code) {
      case QUIT -> pipe.close();
      case STATISTICS -> {
        Fields.bare(output.begin(), backend.statistics());
        output.end();
      }
      case CHANGE_USER -> {
        failureIsFatal = true;
        startSession(login.changeUser(command), current.allowsMultiStatements());
      }
      case RESET_CONNECTION -> reset(current);
      default -> current.run(code, command);
    }
  }

  private PayloadReader readCommand(SessionHandler session) {
    Timeouts timeouts = session.timeouts();
    input.setTimeouts(timeouts);
    output.setTimeouts(timeouts);
    failureIsFatal = true;
    if (!input.beginCommand()) {
      throw new SqlException(
          ErrorCode.CLIENT_IDLE,
          "The client was disconnected by the server because of inactivity"
              + (session.status().inTransaction()
                  ? ", and its transaction was rolled back. See idle_transaction_timeout and wait_timeout"
                  : ". See wait_timeout"));
    }
    try {
      PayloadReader command = input.readAll(maxPacketBytes);
      if (command == null) {
        throw new SqlException(
            ErrorCode.PACKET_TOO_LARGE, "Got a packet bigger than 'max_allowed_packet' bytes");
      }
      failureIsFatal = false;
      return command;
    } catch (SqlException refusal) {
      if (!pipe.isClosed() && !sequence.isLost()) {
        // Closing on a client that is still writing would hide the error from it.
        input.skipPacket();
      }
      throw refusal;
    }
  }

  private void reset(Commands old) {
    String database = old.session().status().database();
    Conversation client = replaceSession(old.allowsMultiStatements());
    if (database != null) {
      try {
        client.session().useDatabase(database);
      } catch (SqlException _) {
        // Someone has dropped it, which is no reason to take a connection from its pool.
      }
    }
    Replies.ok(client);
  }

  private void startSession(Login.Identity identity, boolean multiStatements) {
    user = identity.user();
    accountId = identity.accountId();
    Conversation client = replaceSession(multiStatements);
    if (!identity.database().isEmpty()) {
      client.session().useDatabase(identity.database());
    }
    Replies.ok(client);
  }

  private Conversation replaceSession(boolean multiStatements) {
    failureIsFatal = true;
    closeSession();
    Capabilities capabilities = login.capabilities();
    boolean countsFoundRows = capabilities.has(Capabilities.FOUND_ROWS);
    SessionHandler session =
        backend.openSession(
            new Client(
                id,
                user,
                accountId,
                pipe.remoteAddress().getHostAddress(),
                pipe.remotePort(),
                pipe.tlsSession(),
                countsFoundRows,
                login.characterSet(),
                pipe::close));
    Conversation client = new Conversation(input, output, capabilities, session);
    PreparedStatements prepared =
        new PreparedStatements(client, maxPacketBytes, held, () -> ++lastStatementId);
    commands = new Commands(client, prepared, multiStatements);
    if (pipe.isClosed()) {
      // It closed when there was no session to tell.
      session.cancel();
    }
    return client;
  }

  private void cancel() {
    Commands current = commands;
    if (current != null) {
      current.session().cancel();
    }
  }

  private void closeSession() {
    Commands current = commands;
    commands = null;
    if (current != null) {
      current.close();
    }
  }
}
