package io.teraleaf.images;

import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FilePermissions;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Files of an image. All belong to root and can be read by anyone, whatever the builder's umask.
 */
final class Layer {
  private final FileEntriesLayer.Builder entries = FileEntriesLayer.builder();

  Layer(String name) {
    entries.setName(name);
  }

  /** Adds one file, or an empty folder. A link is replaced by what it points to. */
  Layer add(Path source, String target) throws IOException {
    return add(source, target, Files.isExecutable(source) ? "755" : "644");
  }

  Layer add(Path source, String target, String mode) throws IOException {
    entries.addEntry(
        source.toRealPath(), AbsoluteUnixPath.get(target), FilePermissions.fromOctalString(mode));
    return this;
  }

  /** Adds the files below a folder whose relative paths are wanted. */
  Layer addTree(Path folder, String target, Predicate<Path> wanted) throws IOException {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        Path relative = folder.relativize(file);
        if (wanted.test(relative)) {
          add(file, target + "/" + relative);
        }
      }
    }
    return this;
  }

  FileEntriesLayer build() {
    return entries.build();
  }
}
