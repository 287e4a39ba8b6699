package io.teraleaf.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.SqlText;
import io.teraleaf.client.display.Format;
import io.teraleaf.client.script.Script;
import io.teraleaf.client.script.Step;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries out the steps of scripts. An {@link IOException} means that output is impossible. */
final class Interpreter {
  private static final int MAX_SOURCE_DEPTH = 16;
  private static final int CONNECTION_LOST = 2013;
  private static final String HELP =
      """
      A statement ends with ; or with \\G, which prints a line for each value. \\c drops it.
      Tab completes, Ctrl-R searches the history, and Ctrl-C stops a statement.

        \\format table|vertical|csv|json|jsonl   How results are printed
        \\timing on|off                          Report rows, time and warnings
        DELIMITER TEXT                          What ends a statement
        source FILE                             Run a script
        exit, quit, \\q or Ctrl-D                Leave\
      """;

  private final Session session;
  private final Screen screen;
  private final boolean force;
  private final boolean interactive;
  private String delimiter = Script.USUAL_DELIMITER;
  private boolean leaving;

  /**
   * Starts with the usual delimiter.
   *
   * @param force whether a script goes on after a failure
   */
  Interpreter(Session session, Screen screen, boolean force, boolean interactive) {
    this.session = session;
    this.screen = screen;
    this.force = force;
    this.interactive = interactive;
  }

  boolean isLeaving() {
    return leaving;
  }

  /** Tells whether every step succeeded. */
  boolean run(InputStream input) throws IOException {
    return run(input, null, 0);
  }

  /** Whether what has been typed leaves no statement unfinished. */
  boolean isComplete(String typed) {
    Script script = open(new ByteArrayInputStream(typed.getBytes(UTF_8)));
    try {
      for (Step step = script.next(); step != null; step = script.next()) {
        if (step instanceof Step.Sql sql && sql.ending() == Step.Ending.END_OF_INPUT) {
          return false;
        }
      }
    } catch (IOException _) {
      // Running it will say what is wrong.
    }
    return true;
  }

  private Script open(InputStream input) {
    return new Script(input, delimiter, session::hasBackslashEscapes);
  }

  private boolean run(InputStream input, @Nullable String file, int depth) throws IOException {
    Script script = open(input);
    boolean succeeded = true;
    while (!leaving) {
      Step step;
      try {
        step = script.next();
      } catch (IOException failure) {
        Refusal refusal = Refusal.of("read", file == null ? "the script" : file, failure);
        return fail("", String.valueOf(refusal.getMessage()));
      }
      delimiter = script.delimiter();
      if (step == null) {
        break;
      }
      String place =
          interactive && file == null
              ? ""
              : " at line " + step.line() + (file == null ? "" : " of " + file);
      boolean done =
          switch (step) {
            case Step.Sql sql -> execute(sql, place);
            case Step.Command command -> obey(command, place, depth);
          };
      succeeded &= done;
      if (!done && (!force || session.isLost() || session.isCancelled())) {
        break;
      }
    }
    return succeeded;
  }

  private boolean execute(Step.Sql sql, String place) throws IOException {
    try {
      if (session.isLost()) {
        session.reconnect();
        screen.say("Connected again, in a new session.");
      }
      Format format = sql.ending() == Step.Ending.VERTICAL ? Format.VERTICAL : screen.format;
      session.execute(sql.text(), new Report(format));
      if (screen.timing) {
        for (String warning : session.warnings()) {
          screen.say(warning);
        }
      }
      // A statement that ended before it could be stopped still ends its script.
      return !session.isCancelled();
    } catch (Refusal refusal) {
      return fail(place, String.valueOf(refusal.getMessage()));
    } catch (SQLException failure) {
      boolean unexplained = session.isLost() && failure.getErrorCode() <= 0;
      fail(
          " %d (%s)%s"
              .formatted(
                  unexplained ? CONNECTION_LOST : failure.getErrorCode(),
                  Objects.requireNonNullElse(failure.getSQLState(), "HY000"),
                  place),
          unexplained ? "Lost the connection to " + session.address() : SqlText.messageOf(failure));
      if (session.isLost() && interactive) {
        screen.say(
            "The session has ended, with any open transaction. The next statement reconnects.");
      }
      return false;
    }
  }

  /** Prints each result of a statement, with the time since the one before. */
  private final class Report implements Session.Results {
    private final Format format;
    private long startNanos = System.nanoTime();

    Report(Format format) {
      this.format = format;
    }

    @Override
    public void rows(ResultSet rows) throws SQLException, IOException {
      summarize("", screen.print(rows, format, session::isCancelled), "");
    }

    @Override
    public void changed(long rows) throws IOException {
      summarize("OK, ", rows, " affected");
    }

    private void summarize(String before, long rows, String after) throws IOException {
      if (screen.timing) {
        double millis = (System.nanoTime() - startNanos) / 1e6;
        String time =
            millis < 1000
                ? String.format(Locale.ROOT, "%.1f ms", millis)
                : String.format(Locale.ROOT, "%.2f s", millis / 1000);
        screen.say(before + rows + (rows == 1 ? " row" : " rows") + after + " (" + time + ")");
      }
      startNanos = System.nanoTime();
    }
  }

  private boolean obey(Step.Command command, String place, int depth) throws IOException {
    String argument = command.argument().toLowerCase(Locale.ROOT);
    switch (command.name()) {
      case "exit", "quit", "\\q" -> leaving = true;
      case "help", "\\h", "\\?" -> screen.say(HELP);
      case "source", "\\." -> {
        return source(command.argument(), place, depth);
      }
      case "\\format" -> {
        try {
          screen.format = Format.valueOf(argument.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException _) {
          return fail(place, "\\format takes table, vertical, csv, json or jsonl");
        }
      }
      case "\\timing" -> {
        if (!argument.matches("on|off|")) {
          return fail(place, "\\timing takes on or off");
        }
        screen.timing = argument.isEmpty() ? !screen.timing : argument.equals("on");
      }
      case "delimiter" -> {
        return fail(place, "DELIMITER takes a text without spaces or backslashes");
      }
      default -> {
        return fail(place, "Unknown command %s. \\? lists them".formatted(command.name()));
      }
    }
    return true;
  }

  private boolean source(String file, String place, int depth) throws IOException {
    if (depth == MAX_SOURCE_DEPTH) {
      return fail(place, "Scripts are nested more than %d deep".formatted(MAX_SOURCE_DEPTH));
    }
    InputStream input;
    try {
      input = new FileInputStream(file);
    } catch (FileNotFoundException failure) {
      return fail(place, "Cannot read " + failure.getMessage());
    }
    String outer = delimiter;
    try (input) {
      return run(input, file, depth + 1);
    } finally {
      delimiter = outer;
    }
  }

  private boolean fail(String place, String message) throws IOException {
    screen.say("ERROR" + place + ": " + message);
    return false;
  }
}
