package io.teraleaf.mysql;

import io.teraleaf.core.access.Password;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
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
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** A server whose statements are a word and an argument, each showing one side of the protocol. */
final class FakeBackend implements Backend {
  static final String PASSWORD = "pässword";
  static final SqlType BLOB =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.BINARY);

  final AtomicInteger openSessions = new AtomicInteger();
  final AtomicInteger openStatements = new AtomicInteger();
  final AtomicLong producedBatches = new AtomicLong();
  final CountDownLatch blocked = new CountDownLatch(1);
  final CompletableFuture<String> loadOutcome = new CompletableFuture<>();
  final CompletableFuture<Completion> slowOutcome = new CompletableFuture<>();
  volatile Timeouts timeouts = Timeouts.DEFAULT;

  @Override
  public Optional<ClientTls> tls() {
    return Optional.empty();
  }

  @Override
  public long authenticate(Attempt attempt) {
    String password = Map.of("root", PASSWORD, "guest", "").get(attempt.user());
    if (password == null || !attempt.proves().test(Password.of(password))) {
      throw attempt.denied();
    }
    return 0;
  }

  @Override
  public SessionHandler openSession(Client client) {
    openSessions.incrementAndGet();
    return new FakeSession(client.user());
  }

  @Override
  public String statistics() {
    return "Uptime: 7";
  }

  private static Completion send(Exchange exchange, SqlType type, Value value) {
    exchange.sendRows(
        List.of(ResultColumn.of("v", type)),
        BatchStream.of(List.of(Batch.of(ColumnVector.of(type.layout(), List.of(value))))));
    return Completion.NONE;
  }

  private static Completion sendTypes(Exchange exchange) {
    List<ResultColumn> columns =
        List.of(
            new ResultColumn(
                "alias", SqlType.INT, false, new ResultColumn.Origin("db", "t", "a", "id")),
            ResultColumn.of("flag", SqlType.BOOLEAN),
            ResultColumn.of("huge", SqlType.BIGINT_UNSIGNED),
            ResultColumn.of("price", SqlType.decimal(18, 4)),
            ResultColumn.of("ratio", SqlType.DOUBLE),
            ResultColumn.of("name", SqlType.varchar(10)),
            ResultColumn.of("day", SqlType.DATE),
            ResultColumn.of("moment", SqlType.datetime(6)),
            ResultColumn.of("absent", SqlType.BIGINT));
    BatchBuilder rows = new BatchBuilder(columns.stream().map(ResultColumn::type).toList(), 1);
    rows.appendRow(
        List.of(
            Value.of(-7),
            Value.of(1),
            Value.of(new BigInteger("18446744073709551615")),
            Value.of(12_3400),
            Value.of(0.5),
            Value.of("Zoë 🍃"),
            Value.of(1),
            Value.of(1_000_001),
            Value.NULL));
    exchange.sendRows(columns, BatchStream.of(List.of(rows.build())));
    return Completion.NONE;
  }

  private Completion sendBatches(Exchange exchange, long count, boolean thenFail) {
    Batch batch = Batch.of(LongVector.of(LongStream.range(0, Batch.TARGET_ROWS).toArray()));
    producedBatches.set(0);
    exchange.sendRows(
        List.of(ResultColumn.of("n", SqlType.BIGINT)),
        new BatchStream() {
          @Override
          public Batch next() {
            if (producedBatches.getAndIncrement() < count) {
              return batch;
            }
            if (thenFail) {
              throw new SqlException(ErrorCode.VALUE_OUT_OF_RANGE, "failed late");
            }
            return null;
          }

          @Override
          public void close() {}
        });
    return Completion.NONE;
  }

  /** Reads a whole file; the affected rows are its length and the info is its checksum. */
  private Completion load(InputStream file) {
    try {
      byte[] bytes = file.readAllBytes();
      loadOutcome.complete("ended");
      return new Completion(bytes.length, Integer.toString(Arrays.hashCode(bytes)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SqlException e) {
      loadOutcome.complete(e.code().name());
      throw e;
    }
  }

  private final class FakeSession implements SessionHandler {
    private final String user;
    private final CompletableFuture<Completion> cancelled = new CompletableFuture<>();
    private String database;
    private boolean inTransaction;

    FakeSession(String user) {
      this.user = user;
    }

    @Override
    public Completion execute(String sql, Exchange exchange) {
      if (sql.contains("auto_increment_increment")) {
        return sendStartUpVariables(exchange);
      }
      String[] words = sql.replaceFirst("(?i)^select ", "").split(" ", 2);
      return switch (words[0].toLowerCase(Locale.ROOT)) {
        case "set" -> Completion.NONE;
        case "@@session.transaction_read_only" -> send(exchange, SqlType.BIGINT, Value.of(0));
        case "whoami" -> send(exchange, SqlType.varchar(64), Value.of(user + "/" + database));
        case "echo" -> send(exchange, SqlType.varchar(64), Value.of(words[1]));
        case "zeros" -> send(exchange, BLOB, Value.of(new byte[Integer.parseInt(words[1])]));
        case "length" -> new Completion(sql.length(), "");
        case "types" -> sendTypes(exchange);
        case "batches" -> sendBatches(exchange, Long.parseLong(words[1]), false);
        case "fail-after" -> sendBatches(exchange, Long.parseLong(words[1]), true);
        case "load" -> {
          InputStream file = exchange.open(sql.split("'", -1)[1]);
          if (sql.endsWith("rejected")) {
            throw new SqlException(ErrorCode.TOO_FEW_FIELDS, "bad row");
          }
          yield load(file);
        }
        case "begin" -> {
          inTransaction = true;
          yield new Completion(300, "Records: 300");
        }
        case "commit" -> {
          inTransaction = false;
          yield Completion.NONE;
        }
        case "slow" -> {
          blocked.countDown();
          yield slowOutcome.join();
        }
        case "block" -> {
          blocked.countDown();
          yield cancelled.join();
        }
        case "overflow" -> throw new StackOverflowError();
        default -> throw new IllegalStateException(sql);
      };
    }

    @Override
    public void beginCommand() {}

    @Override
    public Iterator<String> split(String text) {
      return List.of(text.split(";", -1)).iterator();
    }

    /** A statement with a {@code ?} gives its arguments back, each in its type. */
    @Override
    public PreparedHandler prepare(String sql) {
      int parameters = (int) sql.chars().filter(each -> each == '?').count();
      openStatements.incrementAndGet();
      return new PreparedHandler() {
        @Override
        public int parameterCount() {
          return parameters;
        }

        @Override
        public List<ResultColumn> columns() {
          return Collections.nCopies(parameters, ResultColumn.of("v", BLOB));
        }

        @Override
        public Completion execute(List<Argument> arguments, Exchange exchange) {
          return parameters == 0
              ? FakeSession.this.execute(sql, exchange)
              : echo(arguments, exchange);
        }

        @Override
        public void close() {
          openStatements.decrementAndGet();
        }
      };
    }

    private static Completion echo(List<Argument> arguments, Exchange exchange) {
      List<SqlType> types = arguments.stream().map(Argument::type).toList();
      BatchBuilder row = new BatchBuilder(types, 1);
      row.appendRow(arguments.stream().map(Argument::value).toList());
      exchange.sendRows(
          types.stream().map(type -> ResultColumn.of("v", type)).toList(),
          BatchStream.of(List.of(row.build())));
      return Completion.NONE;
    }

    @Override
    public ColumnKeys keysOf(ResultColumn.Origin column) {
      return new ColumnKeys(true, false, false, true);
    }

    private static Completion sendStartUpVariables(Exchange exchange) {
      Map<String, String> variables =
          Map.of(
              "character_set_server", "utf8mb4",
              "max_allowed_packet", "67108864",
              "transaction_isolation", "REPEATABLE-READ");
      List<ResultColumn> columns = new ArrayList<>();
      List<ColumnVector> values = new ArrayList<>();
      variables.forEach((name, value) -> {
        columns.add(ResultColumn.of(name, SqlType.varchar(64)));
        values.add(ColumnVector.of(Layout.BYTES, List.of(Value.of(value))));
      });
      exchange.sendRows(columns, BatchStream.of(List.of(new Batch(values, 1))));
      return Completion.NONE;
    }

    @Override
    public void useDatabase(String name) {
      if (name.equals("missing")) {
        throw new SqlException(ErrorCode.UNKNOWN_DATABASE, "Unknown database 'missing'");
      }
      database = name;
    }

    @Override
    public List<ResultColumn> columnsOf(String table) {
      return List.of(ResultColumn.of(table + "_id", SqlType.INT));
    }

    @Override
    public SessionStatus status() {
      return new SessionStatus(database, true, inTransaction, true, inTransaction ? 2 : 0);
    }

    @Override
    public Timeouts timeouts() {
      return timeouts;
    }

    @Override
    public void cancel() {
      cancelled.complete(Completion.NONE);
    }

    @Override
    public void close() {
      openSessions.decrementAndGet();
    }
  }
}
