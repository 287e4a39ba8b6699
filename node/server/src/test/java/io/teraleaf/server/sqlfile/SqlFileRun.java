package io.teraleaf.server.sqlfile;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.server.TestCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of one SQL file, in a new database named {@code test}. */
final class SqlFileRun implements AutoCloseable {
  private static final Pattern WRITTEN_TABLE =
      Pattern.compile(
          "(?is)^(?:(?:INSERT|REPLACE|UPDATE|DELETE)\\s+(?:(?:LOW_PRIORITY|QUICK|IGNORE|INTO|FROM)\\s+)*"
              + "|LOAD\\s.*?\\sINTO\\s+TABLE\\s+)((?:`[^`]+`|[\\w$.])+)");
  private static final Pattern USE = Pattern.compile("(?i)^USE\\s");
  private static final Pattern COMMIT = Pattern.compile("(?i)^COMMIT\\b");

  /** A statement that takes longer is stuck, and fails its record. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(2);

  private final TestCluster cluster;
  private final Variant variant;

  /** Flushes and cleans up, so that the file's connections keep their warnings and transactions. */
  private final Connection keeper;

  private final List<String> databasesBefore;
  private final Map<String, SqlClient> clients = new HashMap<>();
  private final Map<String, CompletableFuture<Optional<String>>> blocked = new HashMap<>();
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final Set<String> writtenTables = new HashSet<>();
  private String connectionName = "main";
  private String user = "root";

  SqlFileRun(TestCluster cluster, Variant variant) throws SQLException {
    this.cluster = cluster;
    this.variant = variant;
    keeper = cluster.connect();
    databasesBefore = ask("SHOW DATABASES");
    ask("CREATE DATABASE test PARTITIONS " + (variant.leaves() ? 3 : 2));
    ask("USE test");
  }

  /** Runs all steps and describes those that went wrong, each with its line. */
  List<String> run(String fileName, List<Step> steps) throws SQLException {
    List<String> failures = new ArrayList<>();
    for (Step step : steps) {
      if (step.applies().test(variant.tags())) {
        problemOf(step.action())
            .map(problem -> "%s:%d [%s] %s".formatted(fileName, step.line(), variant, problem))
            .ifPresent(failures::add);
      }
    }
    blocked.keySet().forEach(name -> failures.add(fileName + " lacks 'await " + name + "'"));
    return failures;
  }

  private Optional<String> problemOf(Step.Action action) throws SQLException {
    return switch (action) {
      case Step.Command command -> problemOf(command, client());
      case Step.Block(Step.Command command) -> block(command);
      case Step.Await(String name) -> await(name);
      case Step.Disconnect(String name) -> disconnect(name);
      case Step.DefineFile(String name, byte[] content) -> {
        files.put(name, content);
        yield Optional.empty();
      }
      case Step.UseConnection(String name, String login) -> {
        user = login;
        connectionName = name;
        yield Optional.empty();
      }
    };
  }

  private Optional<String> problemOf(Step.Command command, SqlClient client) {
    boolean passed;
    String outcome;
    try {
      SqlClient.Reply reply = client.send(command.sql());
      follow(command.sql());
      List<String> rows = reply.rows();
      passed =
          switch (command) {
            case Step.Succeed(_, OptionalLong count) ->
                count.orElse(reply.affectedRows()) == reply.affectedRows();
            case Step.Select select -> rows != null && Rows.satisfy(rows, select);
            case Step.Fail _ -> false;
          };
      outcome = rows != null ? String.join("\n", rows) : reply.affectedRows() + " affected rows";
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage());
      passed =
          command instanceof Step.Fail(_, int code, String text)
              && e.getErrorCode() == code
              && message.contains(text);
      outcome = "error " + e.getErrorCode() + " " + message;
    }
    return problemUnless(
        passed,
        "%s\n-- expected:\n%s\n-- got:\n%s".formatted(command.sql(), wanted(command), outcome));
  }

  private static String wanted(Step.Command command) {
    return switch (command) {
      case Step.Succeed(_, OptionalLong count) ->
          count.isPresent() ? count.getAsLong() + " affected rows" : "success";
      case Step.Select select -> String.join("\n", select.expected());
      case Step.Fail(_, int code, String text) -> "error " + code + " " + text;
    };
  }

  /** Keeps up with the file's database, and flushes what a statement has written or committed. */
  private synchronized void follow(String sql) throws SQLException {
    if (USE.matcher(sql).find()) {
      ask(sql);
    } else if (variant.storage() == Variant.Storage.FLUSHED) {
      Matcher written = WRITTEN_TABLE.matcher(sql);
      if (written.find()) {
        writtenTables.add(written.group(1));
        flush(written.group(1));
      } else if (COMMIT.matcher(sql).find()) {
        for (String table : writtenTables) {
          flush(table);
        }
      }
    }
  }

  private void flush(String table) throws SQLException {
    try {
      ask("OPTIMIZE TABLE " + table + " FLUSH");
    } catch (SQLException e) {
      if (e.getErrorCode() != ErrorCode.NO_SUCH_TABLE.number()) {
        throw e;
      }
    }
  }

  private Optional<String> block(Step.Command command) throws SQLException {
    SqlClient client = client();
    String row = client.id() + " | ";
    CompletableFuture<Optional<String>> outcome =
        CompletableFuture.supplyAsync(() -> problemOf(command, client), Thread::startVirtualThread);
    blocked.put(connectionName, outcome);
    boolean waited =
        awaitProcesses(processes ->
            outcome.isDone()
                || processes.stream()
                    .anyMatch(each ->
                        each.startsWith(row)
                            && each.matches("(?s).*(Waiting for .* lock|User lock).*")));
    return problemUnless(waited && !outcome.isDone(), command.sql() + "\ndid not wait for a lock");
  }

  private Optional<String> await(String name) {
    return requireNonNull(blocked.remove(name), name + " has no blocked record")
        .completeOnTimeout(
            Optional.of(name + " still waits"), PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  private Optional<String> disconnect(String name) throws SQLException {
    SqlClient client = requireNonNull(clients.remove(name), name + " is not connected");
    String row = client.id() + " | ";
    blocked.remove(name);
    client.drop();
    return problemUnless(
        awaitProcesses(processes -> processes.stream().noneMatch(each -> each.startsWith(row))),
        "the server still lists " + name);
  }

  private boolean awaitProcesses(Predicate<List<String>> condition) throws SQLException {
    long start = System.nanoTime();
    while (!condition.test(ask("SHOW PROCESSLIST"))) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    }
    return true;
  }

  private static Optional<String> problemUnless(boolean good, String problem) {
    return good ? Optional.empty() : Optional.of(problem);
  }

  private SqlClient client() throws SQLException {
    SqlClient client = clients.get(connectionName);
    if (client == null) {
      client = new SqlClient(cluster, variant, files, user);
      clients.put(connectionName, client);
    }
    return client;
  }

  /** Runs a statement as the keeper, and gives its rows, if it has any. */
  private synchronized List<String> ask(String sql) throws SQLException {
    try (Statement statement = keeper.createStatement()) {
      return statement.execute(sql) ? Rows.read(statement.getResultSet(), false) : List.of();
    }
  }

  @Override
  public void close() throws SQLException {
    try (keeper) {
      for (Map.Entry<String, SqlClient> entry : clients.entrySet()) {
        if (blocked.containsKey(entry.getKey())) {
          entry.getValue().drop();
        } else {
          entry.getValue().close();
        }
      }
      for (String database : ask("SHOW DATABASES")) {
        if (!databasesBefore.contains(database)) {
          ask("DROP DATABASE `" + database.replace("`", "``") + "`");
        }
      }
    }
  }
}
