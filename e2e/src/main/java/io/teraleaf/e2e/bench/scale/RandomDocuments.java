package io.teraleaf.e2e.bench.scale;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.e2e.trades.CsvStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.zip.CRC32;

/** Rows of random numbers and text, which hardly compress, and the right answers about them. */
final class RandomDocuments {
  static final String DEFINITION =
      "document (id BIGINT PRIMARY KEY, code BIGINT, shelf INT, body VARCHAR(200), KEY (code) USING HASH)";

  /** Reads every byte of the text. */
  static final String TOTALS = "SELECT COUNT(*), SUM(shelf), SUM(CRC32(body)) FROM document";

  private static final int BODY_LETTERS = 200;
  private static final int LETTER_BITS = 6;
  private static final int LETTERS_PER_DRAW = Long.SIZE / LETTER_BITS;
  private static final byte[] LETTERS =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".getBytes(US_ASCII);

  private record Row(long code, int shelf, byte[] body) {}

  private final long seed;
  private final CRC32 checksum = new CRC32();
  private long rows;
  private long shelfTotal;
  private long checksumTotal;

  RandomDocuments(long seed) {
    this.seed = seed;
  }

  /** The rows that have been generated; their ids count from 1. */
  long rows() {
    return rows;
  }

  InputStream next(long count) {
    return new CsvStream(this::writeNext, count, _ -> {});
  }

  List<List<String>> totals() {
    return List.of(
        LongStream.of(rows, shelfTotal, checksumTotal).mapToObj(Long::toString).toList());
  }

  List<String> row(long id) {
    Row row = generate(id);
    return List.of(
        Long.toString(id),
        Long.toString(row.code),
        Integer.toString(row.shelf),
        new String(row.body, US_ASCII));
  }

  private int writeNext(byte[] buffer, int position) {
    Row row = generate(++rows);
    shelfTotal += row.shelf;
    checksum.reset();
    checksum.update(row.body);
    checksumTotal += checksum.getValue();
    byte[] numbers = (rows + "," + row.code + "," + row.shelf + ",").getBytes(US_ASCII);
    ByteBuffer line = ByteBuffer.wrap(buffer).position(position);
    return line.put(numbers).put(row.body).put((byte) '\n').position();
  }

  /** The first draws of different seeds differ, so no code comes twice. */
  private Row generate(long id) {
    SplittableRandom random = new SplittableRandom((seed << Integer.SIZE) + id);
    long code = random.nextLong();
    byte[] body = new byte[BODY_LETTERS];
    for (int first = 0; first < body.length; first += LETTERS_PER_DRAW) {
      long bits = random.nextLong();
      for (int i = 0; i < LETTERS_PER_DRAW; i++) {
        body[first + i] = LETTERS[(int) (bits >>> (i * LETTER_BITS)) & (LETTERS.length - 1)];
      }
    }
    return new Row(code, random.nextInt(1000), body);
  }
}
