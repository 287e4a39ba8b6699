package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.mysql.handler.Argument;
import io.teraleaf.mysql.handler.PreparedHandler;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PayloadReader;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** The COM_STMT commands of one session. */
final class PreparedStatements implements AutoCloseable {
  /** The reply to COM_STMT_PREPARE counts parameters and columns in two bytes each. */
  private static final int MAX_COUNT = 0xFFFF;

  private static final int WANTS_CURSOR = 1;
  private static final int ID_BYTES = 4;
  private static final ResultColumn PARAMETER = ResultColumn.of("?", SqlType.varchar(0));

  private final Conversation client;
  private final int maxLongDataBytes;
  private final MemoryBudget held;
  private final Map<Integer, PreparedStatement> byId = new HashMap<>();
  private final IntSupplier nextId;

  /** Of all statements together. */
  private long longDataBytes;

  /** Ids come from the connection, so that one from before a reset names no later statement. */
  PreparedStatements(
      Conversation client, int maxLongDataBytes, MemoryBudget held, IntSupplier nextId) {
    this.held = held;
    this.client = client;
    this.maxLongDataBytes = maxLongDataBytes;
    this.nextId = nextId;
  }

  void prepare(String sql) {
    PreparedHandler handler = client.session().prepare(sql);
    List<ResultColumn> columns = handler.columns();
    int parameters = handler.parameterCount();
    if (parameters > MAX_COUNT || columns.size() > MAX_COUNT) {
      handler.close();
      throw parameters > MAX_COUNT
          ? new SqlException(
              ErrorCode.TOO_MANY_PLACEHOLDERS, "Prepared statement contains too many placeholders")
          : new SqlException(ErrorCode.TOO_MANY_COLUMNS, "Too many columns");
    }
    int id;
    do {
      id = nextId.getAsInt();
    } while (id == 0 || byId.containsKey(id));
    byId.put(id, new PreparedStatement(handler, held));

    ByteWriter out = client.output().begin();
    out.writeByte(0);
    Fields.fixed(out, id, ID_BYTES);
    Fields.fixed(out, columns.size(), 2);
    Fields.fixed(out, parameters, 2);
    Fields.fixed(out, /* a filler, and the warnings */ 0, 3);
    client.output().end();
    describe(Collections.nCopies(parameters, PARAMETER));
    describe(columns);
  }

  void execute(PayloadReader command) {
    PreparedStatement statement = find(command, "mysqld_stmt_execute");
    boolean wantsCursor;
    List<Argument> arguments;
    try {
      wantsCursor = (command.fixed(1) & WANTS_CURSOR) != 0;
      command.skip(/* the number of runs, always one */ 4);
      arguments = statement.readArguments(command, client.session().encodings().statements());
    } finally {
      reset(statement);
    }
    StatementExchange exchange =
        new StatementExchange(client, statement.columns, BinaryRows::write, Replies.NO_FLAGS);
    if (wantsCursor) {
      exchange.allowCursor();
    }
    exchange.run(() -> statement.handler.execute(arguments, exchange));
    statement.cursorOpen = exchange.openedCursor();
  }

  void fetch(PayloadReader command) {
    PreparedStatement statement = find(command, "mysqld_stmt_fetch");
    if (!statement.cursorOpen) {
      throw new SqlException(ErrorCode.NO_OPEN_CURSOR, "The statement has no open cursor.");
    }
    statement.cursorOpen = false;
    Replies.endOfList(client, Replies.LAST_ROW_SENT);
  }

  void reset(PayloadReader command) {
    reset(find(command, "mysqld_stmt_reset"));
    Replies.ok(client);
  }

  /** The protocol allows no reply, not even an error. */
  void sendLongData(PayloadReader command) {
    PreparedStatement statement = byId.get(idOrZero(command));
    if (statement != null) {
      long before = statement.longDataBytes();
      statement.addLongData(command, maxLongDataBytes - longDataBytes);
      longDataBytes += statement.longDataBytes() - before;
    }
  }

  /** The protocol allows no reply, not even an error. */
  void close(PayloadReader command) {
    PreparedStatement statement = byId.remove(idOrZero(command));
    if (statement != null) {
      reset(statement);
      statement.handler.close();
    }
  }

  @Override
  public void close() {
    byId.values().forEach(this::reset);
    byId.values().forEach(statement -> statement.handler.close());
    byId.clear();
  }

  private void reset(PreparedStatement statement) {
    longDataBytes -= statement.longDataBytes();
    statement.reset();
  }

  private void describe(List<ResultColumn> columns) {
    for (ResultColumn column : columns) {
      ColumnDefinitions.write(client.output().begin(), column, client.session());
      client.output().end();
    }
    if (!columns.isEmpty()) {
      Replies.endOfDefinitions(client, Replies.NO_FLAGS);
    }
  }

  private PreparedStatement find(PayloadReader command, String commandName) {
    long id = command.fixed(ID_BYTES);
    PreparedStatement statement = byId.get((int) id);
    if (statement == null) {
      throw new SqlException(
          ErrorCode.UNKNOWN_PREPARED_STATEMENT,
          "Unknown prepared statement handler (" + id + ") given to " + commandName);
    }
    return statement;
  }

  private static int idOrZero(PayloadReader command) {
    return command.remaining() < ID_BYTES ? 0 : (int) command.fixed(ID_BYTES);
  }
}
