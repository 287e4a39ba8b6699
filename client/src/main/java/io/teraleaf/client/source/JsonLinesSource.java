package io.teraleaf.client.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object on each line, whose keys are the columns. Each line is parsed by itself. */
final class JsonLinesSource implements RowSource {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(MAX_ROW_CHARACTERS).build())
          // Python writes NaN for a missing number.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private final Content.Pass bytes;
  private final Reader text;
  private final char[] buffer = new char[1 << 14];
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> columns = new HashMap<>();
  private int position;
  private int limit;
  private long line;

  JsonLinesSource(Content.Pass bytes, Charset charset) throws IOException {
    this.bytes = bytes;
    text = bytes.text(charset);
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable Row next() throws IOException {
    String object;
    do {
      object = readLine();
    } while (object != null && object.isBlank());
    if (object == null) {
      return null;
    }
    int known = names.size();
    try (JsonParser parser = JSON.createParser(object)) {
      return new Row(line, cellsOf(parser, object), null);
    } catch (JsonProcessingException failure) {
      while (names.size() > known) {
        columns.remove(names.removeLast().toLowerCase(Locale.ROOT));
      }
      String cause = String.valueOf(failure.getOriginalMessage()).replaceFirst("(?s) \\(.*", "");
      return new Row(
          line,
          Collections.<@Nullable Cell>singletonList(new Cell(object.strip(), Cell.Form.BARE)),
          "the line is not one JSON object: " + Words.printable(cause));
    }
  }

  private List<@Nullable Cell> cellsOf(JsonParser parser, String object) throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw new JsonParseException(parser, "it does not start with {");
    }
    List<@Nullable Cell> cells = new ArrayList<>(names.size());
    BitSet seen = new BitSet();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      int column = columnOf(key);
      if (seen.get(column)) {
        throw new JsonParseException(parser, "it repeats the key " + Words.shown(key));
      }
      seen.set(column);
      while (cells.size() <= column) {
        cells.add(null);
      }
      cells.set(column, valueOf(parser, object));
    }
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "more follows the object");
    }
    return cells;
  }

  private int columnOf(String key) throws IOException {
    Integer known = columns.putIfAbsent(key.toLowerCase(Locale.ROOT), names.size());
    if (known != null) {
      return known;
    }
    if (names.size() == MAX_COLUMNS) {
      throw new IOException("by line %d it has more than %d keys".formatted(line, MAX_COLUMNS));
    }
    names.add(key);
    return names.size() - 1;
  }

  private static @Nullable Cell valueOf(JsonParser parser, String object) throws IOException {
    return switch (parser.nextToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> new Cell(parser.getText(), Cell.Form.BARE);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        String number = parser.getText();
        boolean finite = Character.isDigit(number.charAt(number.length() - 1));
        yield new Cell(number, finite ? Cell.Form.NUMBER : Cell.Form.BARE);
      }
      case START_OBJECT, START_ARRAY -> {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren();
        int end = (int) parser.currentTokenLocation().getCharOffset() + 1;
        yield new Cell(object.substring(start, end), Cell.Form.JSON);
      }
      default -> {
        String string = parser.getText();
        if (object.indexOf('\\') >= 0
            && string.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
          throw new JsonParseException(parser, "a string has half of a surrogate pair");
        }
        yield new Cell(string, Cell.Form.STRING);
      }
    };
  }

  /** As {@link BufferedReader#readLine}, which has no limit. */
  private @Nullable String readLine() throws IOException {
    StringBuilder result = new StringBuilder();
    line++;
    while (fill()) {
      int start = position;
      while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      result.append(buffer, start, position - start);
      if (result.length() > MAX_ROW_CHARACTERS) {
        throw new IOException("line %d is over %d MiB".formatted(line, MAX_ROW_CHARACTERS >> 20));
      }
      if (position < limit) {
        if (buffer[position++] == '\r' && fill() && buffer[position] == '\n') {
          position++;
        }
        return result.toString();
      }
    }
    return result.isEmpty() ? null : result.toString();
  }

  private boolean fill() throws IOException {
    if (position == limit) {
      position = 0;
      limit = Math.max(text.read(buffer), 0);
    }
    return position < limit;
  }

  @Override
  public double progress() {
    return bytes.progress();
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
