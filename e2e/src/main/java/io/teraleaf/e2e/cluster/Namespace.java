package io.teraleaf.e2e.cluster;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.e2e.node.Libc;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * A new Linux network namespace and mount namespace. They have no name on the machine. A process
 * holds them until its input ends, which is at the latest when this JVM does.
 */
final class Namespace implements AutoCloseable {
  private static final int CLONE_NEWNET = 0x4000_0000;
  private static final int O_RDONLY = 0;

  private final Process holder;

  private Namespace(Process holder) {
    this.holder = holder;
  }

  static Namespace create() throws IOException {
    Process holder =
        new ProcessBuilder(
                "unshare",
                "--net",
                "--mount",
                "--propagation=private",
                "sh",
                "-c",
                "echo held; exec cat")
            .redirectErrorStream(true)
            .start();
    // Before this line, the process may still be in the machine's own namespaces.
    String line = holder.inputReader(UTF_8).readLine();
    if (!"held".equals(line)) {
      holder.destroyForcibly();
      throw new IOException("Cannot make a namespace: " + line);
    }
    return new Namespace(holder);
  }

  long pid() {
    if (!holder.isAlive()) {
      throw new IllegalStateException("The namespace has ended");
    }
    return holder.pid();
  }

  List<String> entry() {
    return List.of("nsenter", "--target=" + pid(), "--net", "--mount");
  }

  void run(String... command) throws IOException, InterruptedException {
    Programs.outputOf(Stream.concat(entry().stream(), Stream.of(command)).toList());
  }

  /** Runs {@code ip} with these words. */
  void ip(String words) throws IOException, InterruptedException {
    run(("ip " + words).split(" ", -1));
  }

  /** The path by which this JVM sees a file as the namespace does. */
  Path locate(Path file) {
    return Path.of("/proc/" + pid() + "/root" + file.toAbsolutePath());
  }

  /** A socket stays in the namespace of the thread that made it, so a passing thread enters. */
  <T> T inside(Callable<T> work) throws Exception {
    FutureTask<T> task =
        new FutureTask<>(() -> {
          enterNetwork();
          return work.call();
        });
    Thread.ofPlatform().daemon().start(task);
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  private void enterNetwork() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment path = arena.allocateFrom("/proc/" + pid() + "/ns/net");
      int file =
          Libc.call("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT), path, O_RDONLY);
      try {
        Libc.call("setns", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT), file, CLONE_NEWNET);
      } finally {
        Libc.call("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), file);
      }
    }
  }

  @Override
  public void close() {
    holder.destroyForcibly().onExit().join();
  }
}
