package io.teraleaf.client.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.client.connection.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;

/** Saves text as a file and imports it. */
abstract class FilesTestBase {
  @TempDir Path folder;

  Path save(byte[] bytes) {
    try {
      return Files.write(Files.createTempFile(folder, "data", ".txt"), bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  Path save(String text) {
    return save(text.getBytes(UTF_8));
  }

  Imported read(byte[] bytes, String... flags) {
    return Imported.of(List.of(save(bytes)), List.of(), flags);
  }

  Imported read(String text, String... flags) {
    return read(text.getBytes(UTF_8), flags);
  }

  Imported readInto(List<Column> table, String text, String... flags) {
    return Imported.of(List.of(save(text)), table, flags);
  }

  static void assertRefused(Runnable action, String... parts) {
    assertThatThrownBy(action::run).isInstanceOf(Refusal.class).hasMessageContainingAll(parts);
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream output = new GZIPOutputStream(packed)) {
      output.write(bytes);
    }
    return packed.toByteArray();
  }
}
