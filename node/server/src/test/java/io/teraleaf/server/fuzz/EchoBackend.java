package io.teraleaf.server.fuzz;

import io.teraleaf.core.access.Password;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.mysql.handler.Argument;
import io.teraleaf.mysql.handler.Attempt;
import io.teraleaf.mysql.handler.Backend;
import io.teraleaf.mysql.handler.Client;
import io.teraleaf.mysql.handler.ClientTls;
import io.teraleaf.mysql.handler.ColumnKeys;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.mysql.handler.PreparedHandler;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.handler.SessionStatus;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.text.StatementSplitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Lets anyone in, and sends back whatever has been decoded, so that it is encoded as well. */
final class EchoBackend implements Backend, SessionHandler {
  private static final Password PASSWORD = Password.of("password");

  /** Statements that ran to their end. */
  int completed;

  /** Sessions and prepared statements that have not been closed. */
  int open;

  @Override
  public Optional<ClientTls> tls() {
    return Optional.empty();
  }

  @Override
  public long authenticate(Attempt attempt) {
    return attempt.proves().test(PASSWORD) ? 1 : 0;
  }

  @Override
  public SessionHandler openSession(Client client) {
    open++;
    return this;
  }

  @Override
  public String statistics() {
    return "Uptime: 1";
  }

  @Override
  public void beginCommand() {}

  @Override
  public Completion execute(String sql, Exchange exchange) {
    if (!sql.startsWith("load")) {
      return echo(List.of(new Argument(SqlType.varchar(100), Value.of(sql))), exchange);
    }
    try {
      Completion loaded = new Completion(exchange.open(sql).readAllBytes().length, "");
      completed++;
      return loaded;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Completion echo(List<Argument> arguments, Exchange exchange) {
    List<SqlType> types = arguments.stream().map(Argument::type).toList();
    if (!types.isEmpty()) {
      BatchBuilder row = new BatchBuilder(types, 1);
      row.appendRow(arguments.stream().map(Argument::value).toList());
      exchange.sendRows(
          types.stream().map(type -> ResultColumn.of("v", type)).toList(),
          BatchStream.of(List.of(row.build())));
    }
    completed++;
    return Completion.NONE;
  }

  @Override
  public Iterator<String> split(String text) {
    return new StatementSplitter(text, () -> SqlMode.DEFAULT, StatementParser::statementEnd);
  }

  @Override
  public PreparedHandler prepare(String sql) {
    open++;
    return new PreparedHandler() {
      @Override
      public int parameterCount() {
        return (int) sql.chars().filter(each -> each == '?').count();
      }

      @Override
      public List<ResultColumn> columns() {
        return columnsOf(sql);
      }

      @Override
      public Completion execute(List<Argument> arguments, Exchange exchange) {
        return echo(arguments, exchange);
      }

      @Override
      public void close() {
        open--;
      }
    };
  }

  @Override
  public ColumnKeys keysOf(ResultColumn.Origin column) {
    return ColumnKeys.NONE;
  }

  @Override
  public void useDatabase(String database) {}

  @Override
  public List<ResultColumn> columnsOf(String table) {
    return List.of(ResultColumn.of(table, SqlType.INT));
  }

  @Override
  public SessionStatus status() {
    return SessionStatus.INITIAL;
  }

  @Override
  public Timeouts timeouts() {
    return Timeouts.DEFAULT;
  }

  @Override
  public void cancel() {}

  @Override
  public void close() {
    open--;
  }
}
