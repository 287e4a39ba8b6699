package io.teraleaf.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an image without a base takes from this machine: a few programs, and shared libraries. */
final class SystemFiles {
  /** For the launcher, the charts' tests, and a look at a volume with {@code kubectl exec}. */
  private static final List<String> PROGRAMS =
      List.of("bash", "cat", "df", "dirname", "du", "grep", "ls", "sleep");

  private static final Pattern LIBRARY = Pattern.compile("(/\\S+) \\(0x\\p{XDigit}+\\)");
  private static final Path UTF_8_LOCALE = Path.of("/usr/lib/locale/C.utf8");

  private SystemFiles() {}

  /**
   * @param fixtures the folder with the files of {@code /etc}
   */
  static FileEntriesLayer layerFor(Path runtime, Path fixtures)
      throws IOException, InterruptedException {
    if (!System.getProperty("os.name", "").equals("Linux")) {
      throw new IOException(
          "Only Linux has a runtime and libraries for an image. Try --base eclipse-temurin:25-jre");
    }
    Layer layer = new Layer("system");
    List<Path> binaries = binariesOf(runtime);
    for (String program : PROGRAMS) {
      Path file = locate(program);
      binaries.add(file);
      layer.add(file, "/bin/" + program);
    }
    layer.add(locate("bash"), "/bin/sh");
    for (String library : librariesOf(binaries)) {
      if (!Path.of(library).toRealPath().startsWith(runtime.toRealPath())) {
        layer.add(Path.of(library), library);
      }
    }
    // Without it, Java cannot name a file that has other letters than ASCII's.
    if (Files.isDirectory(UTF_8_LOCALE)) {
      layer.addTree(UTF_8_LOCALE, UTF_8_LOCALE.toString(), _ -> true);
    }
    return layer.addTree(fixtures, "/etc", _ -> true).add(fixtures, "/tmp", "777").build();
  }

  private static List<Path> binariesOf(Path runtime) throws IOException {
    List<Path> binaries = new ArrayList<>(List.of(runtime.resolve("bin/java")));
    try (Stream<Path> files = Files.walk(runtime)) {
      files.filter(file -> file.toString().endsWith(".so")).forEach(binaries::add);
    }
    return binaries;
  }

  private static Path locate(String program) throws IOException {
    return Stream.of("/usr/bin", "/bin")
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IOException("/usr/bin and /bin have no " + program));
  }

  private static SortedSet<String> librariesOf(List<Path> binaries)
      throws IOException, InterruptedException {
    ProcessBuilder ldd = new ProcessBuilder("ldd").redirectErrorStream(true);
    binaries.forEach(binary -> ldd.command().add(binary.toString()));
    // The image has neither variable, so its loader must find the libraries without them.
    ldd.environment().keySet().removeAll(List.of("LD_LIBRARY_PATH", "LD_PRELOAD"));
    Process process = ldd.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("ldd failed:\n" + output);
    }
    SortedSet<String> libraries = new TreeSet<>();
    LIBRARY.matcher(output).results().forEach(match -> libraries.add(match.group(1)));
    return libraries;
  }
}
