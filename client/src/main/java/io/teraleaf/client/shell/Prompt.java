package io.teraleaf.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.display.Harmless;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The conversation at a terminal. A statement of many lines is edited and recalled as one. */
final class Prompt implements Parser {
  /** JLine's way to the terminal that needs no native library of its own. */
  static final String PROVIDER = TerminalBuilder.PROP_PROVIDER_FFM;

  private final Session session;
  private final Interpreter interpreter;
  private final Screen screen;
  private final Vocabulary vocabulary;

  private Prompt(Session session, Interpreter interpreter, Screen screen) {
    this.session = session;
    this.interpreter = interpreter;
    this.screen = screen;
    vocabulary = new Vocabulary(session::lookUp);
  }

  /** Returns when the user leaves. */
  static void converse(Session session, Interpreter interpreter, Screen screen, Path history)
      throws IOException {
    try (Terminal terminal =
        TerminalBuilder.builder()
            .system(true)
            .provider(PROVIDER)
            .encoding(UTF_8)
            .stdinEncoding(UTF_8)
            .stdoutEncoding(UTF_8)
            // Probing for it would swallow what is typed ahead.
            .graphemeCluster(false)
            .build()) {
      // While a line is being read, the reader has a handler of its own.
      terminal.handle(Terminal.Signal.INT, _ -> Thread.startVirtualThread(session::cancel));
      Prompt prompt = new Prompt(session, interpreter, screen);
      prompt.readUntilEnd(prompt.readerOn(terminal, history));
    }
  }

  private LineReader readerOn(Terminal terminal, Path history) throws IOException {
    LineReaderBuilder reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .appName("teraleaf")
            .parser(this)
            .completer((_, line, candidates) -> candidates.addAll(complete(line)))
            .history(new PrivateHistory())
            .variable(LineReader.HISTORY_SIZE, 10_000)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P -> ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.INSERT_TAB, true);
    try {
      if (PrivateHistory.prepare(history)) {
        reader.variable(LineReader.HISTORY_FILE, history);
      }
    } catch (IOException failure) {
      screen.say(String.valueOf(Refusal.of("keep the history in", history, failure).getMessage()));
    }
    return reader.build();
  }

  private void readUntilEnd(LineReader reader) throws IOException {
    screen.say("Connected to %s. \\? lists the commands.".formatted(session.address()));
    while (!interpreter.isLeaving()) {
      try {
        String typed = reader.readLine(text());
        interpreter.run(new ByteArrayInputStream(typed.getBytes(UTF_8)));
        vocabulary.forget();
      } catch (UserInterruptException _) {
        // Ctrl-C drops what has been typed.
      } catch (EndOfFileException _) {
        return;
      }
    }
  }

  private String text() {
    String name = Objects.requireNonNullElse(session.database(), "teraleaf");
    return Harmless.line(name).replace("%", "%%") + (session.inTransaction() ? "*> " : "> ");
  }

  private List<Candidate> complete(ParsedLine line) {
    String database = Objects.requireNonNullElse(session.database(), "");
    return line instanceof TypedWord typed
        ? Completions.of(vocabulary, database, typed)
        : List.of();
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !interpreter.isComplete(line)) {
      throw new EOFError(-1, -1, "The statement goes on");
    }
    return new TypedWord(line, context == ParseContext.COMPLETE ? cursor : 0);
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }
}
