package io.teraleaf.client.display;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The ways to print a result. */
public enum Format {
  TABLE,
  VERTICAL,
  CSV,
  JSON,
  JSONL;

  /**
   * Starts a result.
   *
   * @param toTerminal whether CSV, which has no escapes, must give up control characters
   */
  public Printer open(List<Heading> headings, Writer out, BooleanSupplier toTerminal)
      throws IOException {
    return switch (this) {
      case TABLE -> new TablePrinter(headings, out);
      case VERTICAL -> new VerticalPrinter(headings, out);
      case CSV -> new CsvPrinter(headings, out, toTerminal.getAsBoolean());
      case JSON, JSONL -> new JsonPrinter(headings, out, this == JSON);
    };
  }
}
