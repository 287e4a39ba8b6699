package io.teraleaf.e2e.bench.soak;

import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Something that a node could pile up. */
enum Resource {
  LIVE_HEAP_BYTES("live heap", 2_000_000),
  RESIDENT_BYTES("resident memory", 0),
  THREADS("threads", 4),
  OPEN_FILES("open files", 8),
  MAPPINGS("mappings", 30),
  FILES("files on disk", 20),
  DISK_BYTES("bytes on disk", 2_000_000);

  private static final double TOLERANCE = 1.1;

  final String title;

  /** What comes and goes in a moment, however small the whole is. */
  private final long noise;

  Resource(String title, long noise) {
    this.title = title;
    this.noise = noise;
  }

  /** The most that it may be later, if it has levelled off at this. */
  long limitAfter(long level) {
    return Math.round(level * TOLERANCE) + noise;
  }

  boolean isOnDisk() {
    return this == FILES || this == DISK_BYTES;
  }

  String format(long value) {
    return name().endsWith("_BYTES") ? Figures.bytes(value) : Figures.count((double) value);
  }

  /**
   * Needs Linux. It collects the node's garbage, and appends the largest classes of what is left to
   * a file beside the node's log, from which a leak can be named.
   */
  static Map<Resource, Long> measure(Member node) throws IOException, InterruptedException {
    long pid = node.process().process().pid();
    String histogram =
        Programs.outputOf(
            List.of(
                Checkout.distribution().resolve("runtime/bin/jcmd").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "" + pid,
                "GC.class_histogram"));
    Files.write(
        node.data().resolveSibling(node + ".heap"),
        histogram.lines().limit(200).toList(),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    Path process = Path.of("/proc/" + pid);
    String status = Files.readString(process.resolve("status"));
    Map<Path, Long> files = Folders.fileSizes(node.data());
    try (Stream<Path> open = Files.list(process.resolve("fd"))) {
      return new EnumMap<>(
          Map.of(
              LIVE_HEAP_BYTES,
              number("Total +\\d+ +(\\d+)", histogram) - fillerBytes(histogram),
              RESIDENT_BYTES,
              number("VmRSS:\\s+(\\d+) kB", status) * 1024,
              THREADS,
              number("Threads:\\s+(\\d+)", status),
              OPEN_FILES,
              open.count(),
              MAPPINGS,
              (long) Files.readAllLines(process.resolve("maps")).size(),
              FILES,
              (long) files.size(),
              DISK_BYTES,
              files.values().stream().mapToLong(Long::longValue).sum()));
    }
  }

  /** A collection leaves some garbage where it lies, as fillers, instead of moving what is live. */
  private static long fillerBytes(String histogram) {
    return Pattern.compile("(\\d+) +\\S*jdk\\.internal\\.vm\\.Filler")
        .matcher(histogram)
        .results()
        .mapToLong(line -> Long.parseLong(line.group(1)))
        .sum();
  }

  private static long number(String pattern, String text) throws IOException {
    return Long.parseLong(Programs.find(Pattern.compile(pattern), text));
  }
}
