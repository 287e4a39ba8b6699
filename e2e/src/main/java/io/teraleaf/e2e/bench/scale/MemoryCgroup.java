package io.teraleaf.e2e.bench.scale;

import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.regex.Pattern;

/**
 * A limit on the memory of the processes that run here, their page cache included, with no swap. It
 * is a cgroup below this process's, whose limits thus still hold.
 */
final class MemoryCgroup implements Host, AutoCloseable {
  private static final Path ROOT = Path.of("/sys/fs/cgroup");
  private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(50);

  /** The names that differ between the versions of cgroups. */
  private record Names(String limit, String swap, String usage, String events, String anonymous) {
    static final Names ONE =
        new Names(
            "memory.limit_in_bytes",
            "memory.memsw.limit_in_bytes",
            "memory.usage_in_bytes",
            "memory.oom_control",
            "rss");
    static final Names TWO =
        new Names("memory.max", "memory.swap.max", "memory.current", "memory.events", "anon");
  }

  private final Path group;
  private final Names names;
  private final long limitBytes;

  private MemoryCgroup(Path group, Names names, long limitBytes) {
    this.group = group;
    this.names = names;
    this.limitBytes = limitBytes;
  }

  static MemoryCgroup create(long limitBytes) throws IOException {
    try {
      boolean versionOne = Files.exists(ROOT.resolve("memory/tasks"));
      Path group = ownGroup(versionOne).resolve("teraleaf-" + ProcessHandle.current().pid());
      MemoryCgroup made =
          new MemoryCgroup(
              Files.createDirectory(group), versionOne ? Names.ONE : Names.TWO, limitBytes);
      try {
        made.write(made.names.limit, limitBytes);
        if (Files.exists(group.resolve(made.names.swap))) {
          // Version 1 limits memory and swap together.
          made.write(made.names.swap, versionOne ? limitBytes : 0);
        }
      } catch (IOException e) {
        made.close();
        throw e;
      }
      return made;
    } catch (IOException e) {
      throw new IOException(
          "The case 'memory' needs Linux and the right to make a memory cgroup below its own, which failed: "
              + e,
          e);
    }
  }

  private static Path ownGroup(boolean versionOne) throws IOException {
    String line = versionOne ? "(?m)^\\d+:memory:/(.*)$" : "(?m)^0::/(.*)$";
    String path =
        Programs.find(Pattern.compile(line), Files.readString(Path.of("/proc/self/cgroup")));
    return (versionOne ? ROOT.resolve("memory") : ROOT).resolve(path);
  }

  /** The process joins before Java starts, so that it sizes its heap by the limit. */
  @Override
  public List<String> entry() {
    return List.of(
        "sh", "-c", "echo $$ > \"$0\" && exec \"$@\"", group.resolve("cgroup.procs").toString());
  }

  long limitBytes() {
    return limitBytes;
  }

  /** The processes that the kernel has ended for lack of memory. */
  long kills() throws IOException {
    return read(names.events, "oom_kill ");
  }

  Watch watch() {
    return new Watch();
  }

  /** Samples the memory in use until it is closed. */
  final class Watch implements AutoCloseable {
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    private final LongAccumulator peak = new LongAccumulator(Math::max, 0);
    private final LongAccumulator peakAnonymous = new LongAccumulator(Math::max, 0);
    private final Future<?> sampling =
        sampler.scheduleWithFixedDelay(
            this::sample, 0, SAMPLE_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);

    private void sample() {
      try {
        peak.accumulate(read(names.usage, ""));
        peakAnonymous.accumulate(read("memory.stat", names.anonymous + " "));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    long peakBytes() {
      return sampled(peak);
    }

    long peakAnonymousBytes() {
      return sampled(peakAnonymous);
    }

    private long sampled(LongAccumulator figure) {
      if (sampling.isDone()) {
        throw new IllegalStateException("Sampling has failed", sampling.exceptionNow());
      }
      return figure.get();
    }

    @Override
    public void close() {
      sampler.close();
    }
  }

  private long read(String file, String label) throws IOException {
    Pattern line = Pattern.compile("(?m)^" + label + "(\\d+)$");
    return Long.parseLong(Programs.find(line, Files.readString(group.resolve(file))));
  }

  private void write(String file, long value) throws IOException {
    Files.writeString(group.resolve(file), Long.toString(value), StandardOpenOption.WRITE);
  }

  /** Its processes must have ended. */
  @Override
  public void close() throws IOException {
    Files.delete(group);
  }
}
