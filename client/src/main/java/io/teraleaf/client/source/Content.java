package io.teraleaf.client.source;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** The bytes of a file, unpacked, which can be read more than once. */
final class Content implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final String GZIP = "1f8b";
  private static final Map<String, String> UNREADABLE =
      Map.of(
          "504b0304", "a zip archive or a workbook. Unpack it, or save the sheet as CSV",
          "d0cf11e0", "an Excel workbook. Save the sheet as CSV",
          "fd377a58", "packed with xz. Unpack it",
          "28b52ffd", "packed with zstd. Unpack it",
          "425a6839", "packed with bzip2. Unpack it",
          "25504446", "a PDF document");

  private Path path;
  private boolean temporary;
  private boolean gzipped;

  /** A pipe is copied to a temporary file. */
  Content(Path file) throws IOException {
    path = file;
    if (DataFile.isStandardInput(file)) {
      replaceByCopyOf(System.in);
    } else if (!Files.isRegularFile(file)) {
      try (InputStream pipe = Files.newInputStream(file)) {
        replaceByCopyOf(pipe);
      }
    }
    gzipped = start().startsWith(GZIP);
    String kind = UNREADABLE.get(start());
    if (kind != null) {
      throw new IOException("it is " + kind);
    }
  }

  /** The first four bytes, in hexadecimal. */
  String start() throws IOException {
    try (InputStream bytes = open()) {
      return HexFormat.of().formatHex(bytes.readNBytes(4));
    }
  }

  Pass open() throws IOException {
    FileChannel channel = FileChannel.open(path);
    try {
      InputStream bytes = Channels.newInputStream(channel);
      return new Pass(gzipped ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes, channel);
    } catch (IOException failure) {
      channel.close();
      throw failure;
    }
  }

  /** A file with the unpacked bytes, for a reader that jumps about. */
  Path unpacked() throws IOException {
    if (gzipped) {
      try (InputStream bytes = open()) {
        replaceByCopyOf(bytes);
      }
      gzipped = false;
    }
    return path;
  }

  private void replaceByCopyOf(InputStream bytes) throws IOException {
    Path copy = Files.createTempFile("teraleaf-import", null);
    copy.toFile().deleteOnExit();
    try (OutputStream output = Files.newOutputStream(copy)) {
      bytes.transferTo(output);
    }
    close();
    path = copy;
    temporary = true;
  }

  @Override
  public void close() throws IOException {
    if (temporary) {
      Files.deleteIfExists(path);
    }
  }

  static final class Pass extends BufferedInputStream {
    private final FileChannel channel;

    private Pass(InputStream bytes, FileChannel channel) {
      super(bytes, BUFFER_BYTES);
      this.channel = channel;
    }

    double progress() {
      try {
        return (double) channel.position() / Math.max(channel.size(), 1);
      } catch (IOException _) {
        // A reader closes the file when it meets the end.
        return 1;
      }
    }

    /** The text, without a byte-order mark. */
    BufferedReader text(Charset charset) throws IOException {
      BufferedReader text = new BufferedReader(new InputStreamReader(this, charset.newDecoder()));
      text.mark(1);
      if (text.read() != '\ufeff') {
        text.reset();
      }
      return text;
    }
  }
}
