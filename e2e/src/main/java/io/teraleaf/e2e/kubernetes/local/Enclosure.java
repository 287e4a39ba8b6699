package io.teraleaf.e2e.kubernetes.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.e2e.kubernetes.support.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * New namespaces of every kind but users, with no link to the machine's network. Their first
 * process is a shell that takes its commands from this JVM. When its input ends, at the latest with
 * the JVM, it exits, and the kernel ends all the others.
 */
final class Enclosure implements AutoCloseable {
  private final Process outer;
  private final Path logs;

  Enclosure(Cgroups cgroups, Path folder, Path logs) throws IOException {
    this.logs = logs;
    // Its own session keeps Ctrl-C from it, so that it ends in order.
    ProcessBuilder builder =
        new ProcessBuilder("setsid", "bash", "-s")
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().clear();
    builder
        .environment()
        .put(
            "PATH",
            Toolbox.folders().stream().map(tools -> tools + ":").collect(Collectors.joining())
                + "/usr/sbin:/usr/bin:/sbin:/bin");
    outer = builder.start();
    // A cgroup namespace takes the cgroups of its maker for its root.
    cgroups.admit(outer.pid());
    send("exec unshare --cgroup --ipc --mount --net --pid --uts --kill-child --mount-proc bash -s");
    send("echo $$");
    String answer = outer.inputReader(UTF_8).readLine();
    if (!"1".equals(answer)) {
      close();
      throw new IOException("Cannot make namespaces: " + answer);
    }
  }

  /** A process in the network namespace. */
  long pid() {
    return outer.pid();
  }

  /** Runs lines of bash, up to the first that fails. */
  void run(String script) throws IOException {
    Path log = logs.resolve("setup.log");
    send("(set -e\n%s\n) </dev/null >%s 2>&1; echo $?".formatted(script, quote(log.toString())));
    if (!"0".equals(outer.inputReader(UTF_8).readLine())) {
      throw new IOException("Cannot set Kubernetes up: " + Files.readString(log));
    }
  }

  /** Starts a program that runs until the end, and logs to a file of its name. */
  void launch(String program, String... arguments) throws IOException {
    send(
        "%s %s </dev/null >%s 2>&1 &"
            .formatted(
                program,
                Stream.of(arguments).map(Enclosure::quote).collect(Collectors.joining(" ")),
                quote(logs.resolve(program + ".log").toString())));
  }

  private void send(String line) throws IOException {
    outer.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  @Override
  public void close() throws IOException {
    outer.getOutputStream().close();
    outer.onExit().join();
  }
}
