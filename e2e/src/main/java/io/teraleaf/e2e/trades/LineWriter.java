package io.teraleaf.e2e.trades;

/** Writes the successive lines of a generated CSV file. */
public interface LineWriter {
  int MAX_LINE_BYTES = 1024;

  /** Writes the next line, with its line feed, at {@code position}, and gives its end. */
  int write(byte[] buffer, int position);
}
