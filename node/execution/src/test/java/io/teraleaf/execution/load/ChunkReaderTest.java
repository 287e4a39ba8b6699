package io.teraleaf.execution.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.sql.statement.LoadFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChunkReaderTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "é",
          "N",
          "NULL",
          "NA",
          "n",
          "a longer run of text",
          "\\",
          "\\N",
          "\"",
          "\"\"",
          "\r",
          "\n",
          ",",
          "|",
          ">",
          " ");

  private final Random random = new Random(5);

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private LoadFormat randomFormat() {
    return new LoadFormat(
        LoadFormat.Encoding.UTF8,
        pick(List.of(",", ",", "||", ", ", "é")).getBytes(UTF_8),
        random.nextBoolean() ? '"' : LoadFormat.NONE,
        pick(List.of((int) '\\', (int) '\\', (int) '"', LoadFormat.NONE)),
        pick(List.of("", "", "", ">>")).getBytes(UTF_8),
        pick(List.of("\n", "\n", "\r\n", "\r", ",\n", ",", "|>|")).getBytes(UTF_8),
        random.nextInt(3),
        random.nextBoolean() ? pick(List.of("NA", "")).getBytes(UTF_8) : null,
        random.nextBoolean(),
        random.nextBoolean());
  }

  /** Mostly well formed, so that faults come late and many rows are compared. */
  private String randomFile(LoadFormat format, int fields) {
    StringBuilder file = new StringBuilder();
    int noisyPieces = random.nextBoolean() ? PIECES.size() : 7;
    for (int lines = random.nextInt(25); lines > 0; lines--) {
      file.append(new String(format.linePrefix(), UTF_8));
      int count = random.nextInt(30) == 0 ? random.nextInt(fields + 2) : fields;
      for (int field = 0; field < count; field++) {
        String quote = random.nextInt(3) == 0 ? "\"" : "";
        file.append(field > 0 ? new String(format.fieldTerminator(), UTF_8) : "").append(quote);
        for (int pieces = random.nextInt(3); pieces > 0; pieces--) {
          file.append(PIECES.get(random.nextInt(noisyPieces)));
        }
        file.append(quote);
      }
      file.append(new String(format.lineTerminator(), UTF_8));
    }
    return file.substring(0, Math.max(0, file.length() - random.nextInt(3)));
  }

  @Test
  void agreesWithItsSimpleTwinWhereverWindowsEnd() throws IOException {
    int rowsCompared = 0;
    for (int i = 0; i < 20_000; i++) {
      LoadFormat format = randomFormat();
      int fields = 1 + random.nextInt(4);
      String file = randomFile(format, fields);
      SimpleSplitter twin = new SimpleSplitter(file, format, fields);
      List<String> expected = twin.split();

      List<String> actual = read(file, format, fields, 1 + random.nextInt(i % 2 == 0 ? 40 : 2000));

      // The twin lacks the refusal of a file that has line breaks and yet no line terminator.
      if (!actual.equals(expected) && actual.toString().endsWith("OTHER_TERMINATOR]")) {
        assertThat(twin.sawTerminator()).as("case %d: %s", i, file).isFalse();
      } else {
        assertThat(actual).as("case %d: %s", i, file).isEqualTo(expected);
        rowsCompared += actual.size();
      }
    }
    assertThat(rowsCompared).isGreaterThan(50_000);
  }

  private static List<String> read(String file, LoadFormat format, int fields, int windowBytes)
      throws IOException {
    ChunkReader reader =
        new ChunkReader(
            new ByteArrayInputStream(file.getBytes(UTF_8)),
            format,
            fields,
            windowBytes,
            MemoryBudget.root("test", Long.MAX_VALUE));
    List<String> results = new ArrayList<>();
    try {
      for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
        results.addAll(describe(chunk, new FieldDecoder(format), fields));
      }
    } catch (MalformedLine malformed) {
      results.add(malformed.line + ": " + malformed.fault);
    }
    return results;
  }

  private static List<String> describe(Chunk chunk, FieldDecoder decoder, int fields) {
    List<BytesVector> columns =
        IntStream.range(0, fields).mapToObj(field -> decoder.decode(chunk, field, true)).toList();
    return IntStream.range(0, chunk.rows)
        .mapToObj(row ->
            chunk.lines[row]
                + ": "
                + columns.stream()
                    .map(text -> text.isNull(row) ? "<null>" : text.text(row))
                    .toList())
        .toList();
  }
}
