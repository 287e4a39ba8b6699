package io.teraleaf.client.source;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.source.ReadOptions.Format;
import java.io.EOFException;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A file whose format, encoding and layout are settled, to be read any number of times. */
public final class DataFile implements AutoCloseable {
  private static final String PARQUET_START = "50415231";
  private static final Pattern ENDING =
      Pattern.compile("(?i)\\.(csv|tsv|tab|jsonl|ndjson|parquet)(\\.gz)?$");
  private static final Pattern JSON_OBJECT = Pattern.compile("\\s*\\{\\s*(\"[^\"]*\"\\s*:|})");
  private static final Pattern JSON_ARRAY = Pattern.compile("\\s*\\[\\s*\\{");
  private static final int PEEKED_CHARACTERS = 4096;

  private interface Opener {
    RowSource open() throws IOException;
  }

  private final String name;
  private final Content content;
  private final Opener opener;
  private final List<String> notes = new ArrayList<>();
  private String unit = "line";
  private boolean semicolons;

  /**
   * Looks into the file.
   *
   * @param isKnownColumn whether the table has a column of this name, which tells a header
   */
  public DataFile(Path path, ReadOptions options, Predicate<String> isKnownColumn) {
    options.requireValid();
    name = isStandardInput(path) ? "standard input" : path.toString();
    try {
      content = new Content(path);
      opener = inspect(options, isKnownColumn);
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  public static boolean isStandardInput(Path path) {
    return path.toString().equals("-");
  }

  /** Whether the import of a folder takes this file. */
  public static boolean hasKnownEnding(Path path) {
    return ENDING.matcher(path.toString()).find();
  }

  private Opener inspect(ReadOptions options, Predicate<String> isKnownColumn) throws IOException {
    Format format = options.format;
    if (format == Format.PARQUET || (format == null && content.start().equals(PARQUET_START))) {
      options.requireAllRows();
      unit = "row";
      Path file = content.unpacked();
      return () -> ParquetSource.open(file);
    }
    if (format == null && name.toLowerCase(Locale.ROOT).endsWith(".parquet")) {
      throw new IOException("it does not start as a Parquet file does");
    }
    Charset charset = Encodings.of(content, options.encoding, notes::add);
    String start = peek(charset);
    if (start.isEmpty()) {
      throw new IOException("it is empty");
    }
    if (format == null && JSON_ARRAY.matcher(start).lookingAt()) {
      throw new IOException(
          "it is a JSON array, and JSON Lines has an object on each line. jq -c '.[]' converts it");
    }
    boolean looksLikeJson =
        JSON_OBJECT.matcher(start).lookingAt() || name.matches("(?i).*\\.(nd)?jsonl?(\\.gz)?");
    if (format == Format.JSONL || (format == null && looksLikeJson)) {
      options.requireAllRows();
      return () -> new JsonLinesSource(content.open(), charset);
    }
    CsvDialect dialect = CsvDialect.of(content, charset, start, options);
    CsvLayout layout = CsvLayout.of(dialect.sample(content), options, isKnownColumn, notes::add);
    semicolons = dialect.delimiter() == ';';
    return () -> new CsvSource(new CsvRecords(content.open(), dialect), layout, options.footer);
  }

  private String peek(Charset charset) throws IOException {
    try (Content.Pass bytes = content.open()) {
      CharBuffer start = CharBuffer.allocate(PEEKED_CHARACTERS);
      return bytes.text(charset).read(start) < 0 ? "" : start.flip().toString();
    }
  }

  public RowSource open() throws IOException {
    return opener.open();
  }

  public String name() {
    return name;
  }

  /** What was decided without being told. */
  public List<String> notes() {
    return notes;
  }

  /** Spreadsheets use semicolons where the comma is the decimal mark. */
  public boolean hasSemicolons() {
    return semicolons;
  }

  public String place(long line) {
    return unit + " " + line;
  }

  public Refusal refusal(long line, String cause) {
    return new Refusal("%s, %s: %s".formatted(name, place(line), cause));
  }

  public Refusal unreadable(IOException failure) {
    return Refusal.of(
        "read",
        name,
        failure instanceof EOFException ? new IOException("it is cut short", failure) : failure);
  }

  @Override
  public void close() {
    try {
      content.close();
    } catch (IOException failure) {
      throw Refusal.of("remove the copy of", name, failure);
    }
  }
}
