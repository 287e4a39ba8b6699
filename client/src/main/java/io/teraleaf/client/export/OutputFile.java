package io.teraleaf.client.export;

import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Where an export goes. A file appears under its name only when it is whole. */
final class OutputFile implements Closeable {
  private static final int BUFFER_SIZE = 1 << 16;

  private final @Nullable Path target;
  private final @Nullable Path draft;
  private final Writer text;

  /**
   * Opens it.
   *
   * @param path null for standard output
   */
  OutputFile(@Nullable Path path) throws IOException {
    target = path != null && Files.isRegularFile(path) ? path.toRealPath() : path;
    OutputStream bytes;
    if (target == null) {
      draft = null;
      // System.out would swallow a full disk or a closed pipe.
      bytes = new FileOutputStream(FileDescriptor.out);
    } else if (Files.exists(target) && !Files.isRegularFile(target)) {
      draft = null;
      bytes = Files.newOutputStream(target);
    } else {
      draft = target.resolveSibling(".teraleaf-export-" + UUID.randomUUID());
      draft.toFile().deleteOnExit();
      bytes = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW);
      if (Files.exists(target)) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
      }
    }
    if (path != null && path.toString().endsWith(".gz")) {
      bytes = new GZIPOutputStream(bytes, BUFFER_SIZE);
    }
    text = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8), BUFFER_SIZE);
  }

  Writer text() {
    return text;
  }

  void finish() throws IOException {
    text.flush();
    if (target != null) {
      text.close();
      if (draft != null) {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (draft != null) {
      Files.deleteIfExists(draft);
    }
    if (target != null) {
      text.close();
    }
  }
}
