package io.teraleaf.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.client.connection.ConnectionOptions;
import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.display.Format;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code teraleaf sql}. */
@Command(
    name = "sql",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "A SQL shell. It also runs the statements of -e, or of standard input.")
public final class SqlCommand implements Callable<Integer> {
  /** As for a program that SIGPIPE has ended. */
  private static final int READER_LEFT = 141;

  @Parameters(arity = "0..1", paramLabel = "DATABASE", description = "The same as --database.")
  @Nullable String database;

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "SQL",
      description = "Runs these statements and ends.")
  @Nullable String statements;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), vertical, csv, json or jsonl.")
  Format format = Format.TABLE;

  @Option(
      names = "--timing",
      negatable = true,
      description =
          "Whether to report each statement's rows, time and warnings. Default: at the prompt.")
  @Nullable Boolean timing;

  @Option(
      names = {"-f", "--force"},
      description = "Goes on after a statement of a script has failed.")
  boolean force;

  @Option(
      names = "--history",
      paramLabel = "FILE",
      description = "Default: ~/.teraleaf_history. /dev/null keeps none.")
  @Nullable Path history;

  @Mixin ConnectionOptions server;

  private final Map<String, String> environment;
  private final Streams streams;

  public SqlCommand(Map<String, String> environment, Streams streams) {
    this.environment = environment;
    this.streams = streams;
    server = new ConnectionOptions(environment);
  }

  @Override
  public Integer call() {
    boolean interactive = statements == null && streams.interactive().getAsBoolean();
    InputStream script = statements == null ? streams.in() : scriptOf(statements);
    Screen screen = new Screen(streams, format, timing != null ? timing : interactive);
    try (Session session = new Session(server, database != null ? database : server.database())) {
      Interpreter interpreter = new Interpreter(session, screen, force, interactive);
      if (interactive) {
        Prompt.converse(session, interpreter, screen, historyFile());
        return 0;
      }
      return interpreter.run(script) ? 0 : 1;
    } catch (IOException failure) {
      if (String.valueOf(failure.getMessage()).contains("Broken pipe")) {
        return READER_LEFT;
      }
      throw Refusal.of("write", "standard output", failure);
    }
  }

  /** The JVM decodes arguments by the locale, and replaces what that cannot spell. */
  private static InputStream scriptOf(String statements) {
    if (statements.indexOf('\ufffd') >= 0) {
      throw new Refusal(
          "-e has characters that the locale cannot spell. Set LC_ALL=C.UTF-8, or pipe them in");
    }
    return new ByteArrayInputStream(statements.getBytes(UTF_8));
  }

  private Path historyFile() {
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return history != null ? history : Path.of(home, ".teraleaf_history");
  }
}
