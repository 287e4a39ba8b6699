package io.teraleaf.e2e.bench.fanout;

import io.teraleaf.e2e.cluster.Member;
import java.io.IOException;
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
    boolean scans() {
      return name.startsWith("scan-");
    }
  }

  static ThreadTimes of(Member node) throws IOException {
    Map<Task, Double> seconds = new HashMap<>();
    Path tasks = Path.of("/proc", Long.toString(node.process().process().pid()), "task");
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(tasks)) {
      for (Path folder : folders) {
        try {
          String name = Files.readString(folder.resolve("comm")).strip();
          String counts = Files.readString(folder.resolve("schedstat"));
          long nanos = Long.parseLong(counts.substring(0, counts.indexOf(' ')));
          if (!COMPILER.matcher(name).matches()) {
            seconds.put(new Task(String.valueOf(folder.getFileName()), name), nanos / 1e9);
          }
        } catch (IOException e) {
          if (Files.exists(folder)) {
            throw e;
          }
          // The thread has just ended.
        }
      }
    }
    return new ThreadTimes(seconds);
  }

  /** What each thread took for one of the runs since an earlier reading. */
  ThreadTimes perRunSince(ThreadTimes before, int runs) {
    Map<Task, Double> each = new HashMap<>(seconds);
    each.replaceAll((task, now) -> (now - before.seconds.getOrDefault(task, 0.0)) / runs);
    return new ThreadTimes(each);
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
