package io.teraleaf.client.source;

import io.teraleaf.client.connection.Refusal;
import java.io.IOException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that settle how a file is cut into rows and fields. */
public final class ReadOptions {
  private static final int MAX_FOOTER_ROWS = 1000;

  enum Format {
    CSV,
    TSV,
    JSONL,
    PARQUET
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv, tsv, jsonl or parquet. Default: by the content and the name.")
  @Nullable Format format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as utf-8, windows-1251 or shift_jis.")
  @Nullable Charset encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHARACTER",
      description = "What separates fields: a character, tab, or none for one column.")
  @Nullable String delimiter;

  @Option(names = "--no-quotes", description = "Double quotes are plain text.")
  boolean noQuotes;

  @Option(names = "--skip", paramLabel = "N", description = "The lines above the header.")
  @Nullable Integer skip;

  @Option(names = "--footer", paramLabel = "N", description = "The rows to leave out at the end.")
  @Nullable Integer footer;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether the first row has the columns' names, and all others are data.")
  @Nullable Boolean header;

  boolean hasHeader() {
    return header == null || header;
  }

  void requireValid() {
    if (skip != null && skip < 0) {
      throw new Refusal("--skip takes 0 or more");
    }
    if (footer != null && (footer < 0 || footer > MAX_FOOTER_ROWS)) {
      throw new Refusal("--footer takes 0 to " + MAX_FOOTER_ROWS);
    }
  }

  void requireAllRows() throws IOException {
    if (skip != null || footer != null) {
      throw new IOException("--skip and --footer are only for CSV and TSV");
    }
  }
}
