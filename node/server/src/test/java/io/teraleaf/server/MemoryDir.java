package io.teraleaf.server;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * A {@link TempDir} in memory, where Linux has room for one. A sync takes milliseconds on a disk,
 * and only a power cut would tell the difference. Tests of races keep the disk and its delays.
 */
@Target({ElementType.FIELD, ElementType.PARAMETER})
@Retention(RetentionPolicy.RUNTIME)
@TempDir(factory = MemoryDir.Factory.class)
public @interface MemoryDir {
  /** Falls back on the usual temporary folder. */
  final class Factory implements TempDirFactory {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");
    private static final long LEAST_FREE_BYTES = 2L << 30;

    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test)
        throws IOException {
      return Files.isWritable(SHARED_MEMORY)
              && Files.getFileStore(SHARED_MEMORY).getUsableSpace() >= LEAST_FREE_BYTES
          ? Files.createTempDirectory(SHARED_MEMORY, "teraleaf-test")
          : Files.createTempDirectory("teraleaf-test");
    }
  }
}
