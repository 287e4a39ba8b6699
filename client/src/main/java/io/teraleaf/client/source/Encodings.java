package io.teraleaf.client.source;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the encoding in which all of a file is valid, or names the first line that is not. */
final class Encodings {
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** Western words have few accents in a row; other scripts, misread, have nothing else. */
  private static final int FOREIGN_RUN = 4;

  private static final int BUFFER_SIZE = 1 << 16;

  private Encodings() {}

  static Charset of(Content content, @Nullable Charset given, Consumer<String> notes)
      throws IOException {
    Charset known = given != null ? given : byStart(content.start());
    Charset first = known != null ? known : StandardCharsets.UTF_8;
    Scan scan = new Scan(content, first);
    if (scan.firstBadLine == 0) {
      return first;
    }
    if (known == null && scan.longestRun == 0) {
      Scan western = new Scan(content, WESTERN);
      if (western.firstBadLine == 0 && western.longestRun < FOREIGN_RUN) {
        notes.accept(
            "read as Windows-1252, since line %d is not UTF-8. --encoding names another"
                .formatted(scan.firstBadLine));
        return WESTERN;
      }
    }
    throw new IOException(
        "line %d is not valid %s. Name the file's encoding with --encoding, such as windows-1252"
            .formatted(scan.firstBadLine, first));
  }

  /** By a byte-order mark, or by the zero bytes of two ASCII characters. */
  private static @Nullable Charset byStart(String hex) {
    if (hex.startsWith("efbbbf")) {
      return StandardCharsets.UTF_8;
    }
    if (hex.equals("fffe0000") || hex.equals("0000feff")) {
      return StandardCharsets.UTF_32;
    }
    if (hex.matches("fffe.*|..00..00")) {
      return StandardCharsets.UTF_16LE;
    }
    return hex.matches("feff.*|00..00..") ? StandardCharsets.UTF_16BE : null;
  }

  private static final class Scan {
    long firstBadLine;

    /** Of valid characters beyond ASCII. */
    int longestRun;

    private long line = 1;
    private int run;
    private char previous;

    Scan(Content content, Charset charset) throws IOException {
      CharsetDecoder decoder = charset.newDecoder();
      ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE);
      char[] characters = new char[BUFFER_SIZE];
      CharBuffer text = CharBuffer.wrap(characters);
      try (ReadableByteChannel input = Channels.newChannel(content.open())) {
        for (boolean ended = false; !ended; bytes.compact()) {
          ended = input.read(bytes) < 0;
          bytes.flip();
          CoderResult result;
          do {
            result = decoder.decode(bytes, text.clear(), ended);
            count(characters, text.position());
            if (result.isError()) {
              firstBadLine = firstBadLine == 0 ? line : firstBadLine;
              bytes.position(bytes.position() + result.length());
            }
          } while (!result.isUnderflow());
        }
      }
    }

    private void count(char[] characters, int length) {
      for (int i = 0; i < length; i++) {
        char next = characters[i];
        line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
        run = next < 128 ? 0 : run + 1;
        longestRun = Math.max(longestRun, run);
        previous = next;
      }
    }
  }
}
