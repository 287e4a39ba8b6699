package io.teraleaf.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.client.display.Format;
import io.teraleaf.client.display.Harmless;
import io.teraleaf.client.display.Heading;
import io.teraleaf.client.display.Printer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Results go to standard output, and all else to standard error. */
final class Screen {
  private static final int BUFFER_CHARACTERS = 1 << 16;

  Format format;
  boolean timing;

  private final Streams streams;
  private final Writer out;
  private final PrintStream errors;
  private @Nullable Boolean toTerminal;
  private boolean afterCsv;

  Screen(Streams streams, Format format, boolean timing) {
    this.streams = streams;
    this.format = format;
    this.timing = timing;
    out = new BufferedWriter(new OutputStreamWriter(streams.out(), UTF_8), BUFFER_CHARACTERS);
    errors = new PrintStream(streams.errors(), true, UTF_8);
  }

  /** Prints rows until they end or are no longer wanted, and counts them. */
  long print(ResultSet rows, Format chosen, BooleanSupplier cancelled)
      throws SQLException, IOException {
    List<Heading> headings = Heading.of(rows.getMetaData());
    out.write(afterCsv ? "\n" : "");
    afterCsv = chosen == Format.CSV && !timing;
    Printer printer = chosen.open(headings, out, this::isTerminal);
    @Nullable String[] values = new String[headings.size()];
    long count = 0;
    for (; rows.next(); count++) {
      if (cancelled.getAsBoolean()) {
        throw Session.interrupted();
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = headings.get(i).read(rows, i + 1);
      }
      printer.row(values);
    }
    printer.finish();
    out.flush();
    return count;
  }

  /** Messages quote values and names, so they too are made harmless. */
  void say(String message) throws IOException {
    out.flush();
    errors.println(Harmless.lines(message));
  }

  private boolean isTerminal() {
    if (toTerminal == null) {
      toTerminal = streams.outIsTerminal().getAsBoolean();
    }
    return toTerminal;
  }
}
