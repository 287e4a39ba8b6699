package io.teraleaf.client.source;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that settle how a file is cut into rows and fields. */
public final class ReadOptions {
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

  public boolean hasHeader() {
    return header == null || header;
  }
}
