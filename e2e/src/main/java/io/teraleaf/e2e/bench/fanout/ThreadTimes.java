package io.teraleaf.e2e.bench.fanout;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.teraleaf.e2e.node.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * The CPU time of each of a node's threads but the JIT compiler's, as Linux counts it. Unlike the
 * time that passes, it leaves out the waits for a core that other processes have.
 */
record ThreadTimes(Map<Task, Double> seconds) {
  private static final Pattern COMPILER = Pattern.compile("C[12] Compiler.*");

  record Task(String id, String name) {
    /** All that ended between two readings, such as the one on which a leaf merges its groups. */
    static final Task ENDED = new Task("", "ended");

    boolean scans() {
      return name.startsWith("scan-");
    }
  }

  /** The times so far: of each living thread, and of the process, which includes the ended ones. */
  record Reading(Map<Task, Double> living, double processSeconds) {
    static Reading of(long pid) throws IOException {
      return new Reading(secondsOfThreads(pid), secondsOfProcess(pid));
    }

    /** What each thread took for one of the runs since an earlier reading. */
    ThreadTimes perRunSince(Reading before, int runs) {
      Map<Task, Double> each = new HashMap<>(living);
      each.replaceAll((task, now) -> (now - before.living.getOrDefault(task, 0.0)) / runs);
      double all = (processSeconds - before.processSeconds) / runs;
      each.put(Task.ENDED, Math.max(0, all - new ThreadTimes(each).total()));
      each.keySet().removeIf(task -> COMPILER.matcher(task.name()).matches());
      return new ThreadTimes(each);
    }
  }

  private static Map<Task, Double> secondsOfThreads(long pid) throws IOException {
    Map<Task, Double> seconds = new HashMap<>();
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(Path.of("/proc", Long.toString(pid), "task"))) {
      for (Path folder : folders) {
        try {
          String name = Files.readString(folder.resolve("comm")).strip();
          String counts = Files.readString(folder.resolve("schedstat"));
          long nanos = Long.parseLong(counts.substring(0, counts.indexOf(' ')));
          seconds.put(new Task(String.valueOf(folder.getFileName()), name), nanos / 1e9);
        } catch (IOException e) {
          if (Files.exists(folder)) {
            throw e;
          }
          // The thread has just ended.
        }
      }
    }
    return seconds;
  }

  /** Java and /proc tell this only to 10 ms. */
  private static double secondsOfProcess(long pid) throws IOException {
    FunctionDescriptor signature = FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment clock = arena.allocate(JAVA_INT);
      if (Libc.call("clock_getcpuclockid", signature, (int) pid, clock) != 0) {
        throw new IOException("Cannot read the CPU time of process " + pid);
      }
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      Libc.call("clock_gettime", signature, clock.get(JAVA_INT, 0), time);
      return time.getAtIndex(JAVA_LONG, 0) + time.getAtIndex(JAVA_LONG, 1) / 1e9;
    }
  }

  DoubleStream of(Predicate<Task> wanted) {
    return seconds.entrySet().stream()
        .filter(entry -> wanted.test(entry.getKey()))
        .mapToDouble(Map.Entry::getValue);
  }

  double total() {
    return of(_ -> true).sum();
  }

  double outsideScan() {
    return of(task -> !task.scans()).sum();
  }

  double busiest() {
    return of(_ -> true).max().orElseThrow();
  }
}
