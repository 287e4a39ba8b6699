package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.packet.PayloadReader;
import java.util.Iterator;
import java.util.List;

/** The commands that one session serves. */
final class Commands implements AutoCloseable {
  private static final int INIT_DB = 0x02;
  private static final int QUERY = 0x03;
  private static final int FIELD_LIST = 0x04;
  private static final int REFRESH = 0x07;
  private static final int PROCESS_KILL = 0x0C;
  private static final int PING = 0x0E;
  private static final int STATEMENT_PREPARE = 0x16;
  private static final int STATEMENT_EXECUTE = 0x17;
  private static final int STATEMENT_SEND_LONG_DATA = 0x18;
  private static final int STATEMENT_CLOSE = 0x19;
  private static final int STATEMENT_RESET = 0x1A;
  private static final int SET_OPTION = 0x1B;
  private static final int STATEMENT_FETCH = 0x1C;

  private static final int MULTI_STATEMENTS_ON = 0;
  private static final int MULTI_STATEMENTS_OFF = 1;

  private final Conversation client;
  private final SessionHandler session;
  private final PreparedStatements prepared;
  private final EncodedColumns queryColumns = new EncodedColumns();
  private boolean multiStatements;

  Commands(Conversation client, PreparedStatements prepared, boolean multiStatements) {
    this.client = client;
    this.prepared = prepared;
    this.multiStatements = multiStatements;
    session = client.session();
  }

  SessionHandler session() {
    return session;
  }

  boolean allowsMultiStatements() {
    return multiStatements;
  }

  void run(int code, PayloadReader command) {
    session.beginCommand();
    switch (code) {
      case QUERY -> query(text(command));
      case STATEMENT_EXECUTE -> prepared.execute(command);
      case STATEMENT_PREPARE -> prepared.prepare(text(command));
      case STATEMENT_SEND_LONG_DATA -> prepared.sendLongData(command);
      case STATEMENT_FETCH -> prepared.fetch(command);
      case STATEMENT_RESET -> prepared.reset(command);
      case STATEMENT_CLOSE -> prepared.close(command);
      case INIT_DB -> {
        session.useDatabase(command.terminated(session.encodings().statements()));
        Replies.ok(client);
      }
      case FIELD_LIST -> listFields(command.terminated(session.encodings().statements()));
      case REFRESH -> query("FLUSH LOGS");
      case PROCESS_KILL -> query("KILL " + command.fixed(4));
      case PING -> Replies.ok(client);
      case SET_OPTION -> setOption((int) command.fixed(2));
      default -> throw unknownCommand();
    }
  }

  private String text(PayloadReader command) {
    return command.statement(session.encodings().statements(), session.status().backslashEscapes());
  }

  /** Runs the statements of a text in order, until one fails. */
  private void query(String text) {
    Iterator<String> statements = multiStatements ? session.split(text) : List.of(text).iterator();
    while (statements.hasNext()) {
      String sql = statements.next();
      int flags = statements.hasNext() ? Replies.MORE_RESULTS : Replies.NO_FLAGS;
      StatementExchange exchange =
          new StatementExchange(client, queryColumns, TextRows::write, flags);
      exchange.run(() -> session.execute(sql, exchange));
    }
  }

  private void listFields(String table) {
    for (ResultColumn column : session.columnsOf(table)) {
      ByteWriter out = client.output().begin();
      ColumnDefinitions.write(out, column, session);
      // The default value; clients ask only in order to complete names.
      out.writeByte(TextRows.NULL);
      client.output().end();
    }
    Replies.endOfList(client, Replies.NO_FLAGS);
  }

  private void setOption(int option) {
    multiStatements =
        switch (option) {
          case MULTI_STATEMENTS_ON -> true;
          case MULTI_STATEMENTS_OFF -> false;
          default -> throw unknownCommand();
        };
    Replies.endOfList(client, Replies.NO_FLAGS);
  }

  private static SqlException unknownCommand() {
    return new SqlException(ErrorCode.UNKNOWN_COMMAND, "Unknown command");
  }

  @Override
  public void close() {
    try (session) {
      prepared.close();
    }
  }
}
