package io.teraleaf.e2e.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running node. It is stopped, at the latest, when this JVM exits. */
public final class NodeProcess implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Duration STOP_LIMIT = Duration.ofMinutes(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final Pattern READY_LINE = Pattern.compile("Teraleaf ready: .*\n");
  private static final Pattern HEAP_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");
  private static final Pattern HEAP_FILLER =
      Pattern.compile("(\\d+)\\s+(?:\\[L)?jdk\\.internal\\.vm\\.Filler");
  private static final Set<NodeProcess> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(NodeProcess::close)));
  }

  private final NodeCommand command;
  private final Process process;
  private final long logStart;
  private volatile boolean stopped;

  private NodeProcess(NodeCommand command, Process process, long logStart) {
    this.command = command;
    this.process = process;
    this.logStart = logStart;
  }

  /** Starts the node and waits until it is ready. */
  public static NodeProcess start(NodeCommand command) throws IOException, InterruptedException {
    NodeProcess node = launch(command);
    if (!node.awaitReady()) {
      throw new IOException("The node did not start:\n" + node.output());
    }
    return node;
  }

  /** Starts the node without waiting. */
  public static NodeProcess launch(NodeCommand command) throws IOException {
    Path log = command.log().toAbsolutePath();
    Files.createDirectories(requireNonNull(log.getParent()));
    long logStart = Files.exists(log) ? Files.size(log) : 0;
    Process process =
        command
            .toProcessBuilder()
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    NodeProcess node = new NodeProcess(command, process, logStart);
    RUNNING.add(node);
    return node;
  }

  /** Gives false if the node exits instead. */
  public boolean awaitReady() throws IOException, InterruptedException {
    long started = System.nanoTime();
    while (!READY_LINE.matcher(output()).find()) {
      if (process.waitFor(POLL_INTERVAL)) {
        return false;
      }
      if (System.nanoTime() - started > START_LIMIT.toNanos()) {
        kill();
        throw new IOException("The node was not ready in time:\n" + output());
      }
    }
    return true;
  }

  public NodeCommand command() {
    return command;
  }

  public Process process() {
    return process;
  }

  /** The port of the listener {@code mysql}, {@code http} or {@code node}. */
  public int port(String listener) {
    Matcher port =
        Pattern.compile("Teraleaf ready:.* " + listener + "=\\S+:(\\d+)").matcher(output());
    if (!port.find()) {
      throw new IllegalStateException("The node has no " + listener + " port:\n" + output());
    }
    return Integer.parseInt(port.group(1));
  }

  /** Connects as root through Connector/J, with {@code LOAD DATA LOCAL} allowed. */
  public Connection connect() throws SQLException {
    // Once it has exited, its port may be another program's.
    if (!process.isAlive() || !READY_LINE.matcher(output()).find()) {
      throw new SQLException("The node is not running", "08001");
    }
    String url = "jdbc:mysql://%s:%d/?allowLoadLocalInfile=true".formatted(bind(), port("mysql"));
    String password = command.environment().getOrDefault("TERALEAF_ROOT_PASSWORD", "");
    try {
      return command.host().reach(() -> DriverManager.getConnection(url, "root", password));
    } catch (SQLException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new SQLException(e);
    }
  }

  /** The address of all its ports. */
  public String bind() {
    return command.flags().getOrDefault("--bind", NodeCommand.LOOPBACK);
  }

  /** All that this process has printed so far. */
  public String output() {
    try (InputStream log = Files.newInputStream(command.log())) {
      log.skipNBytes(logStart);
      return new String(log.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What its heap holds after a full collection, which this causes. */
  public long liveHeapBytes() throws IOException, InterruptedException {
    Path jcmd = Checkout.distribution().resolve("runtime/bin/jcmd");
    List<String> ask = List.of(jcmd.toString(), Long.toString(process.pid()), "GC.class_histogram");
    String histogram = Programs.outputOf(ask);
    // The collector leaves gaps that are not worth closing, and lists them as objects.
    long gaps =
        HEAP_FILLER
            .matcher(histogram)
            .results()
            .mapToLong(row -> Long.parseLong(row.group(1)))
            .sum();
    return Long.parseLong(Programs.find(HEAP_TOTAL, histogram)) - gaps;
  }

  /** Sends a signal such as {@code STOP} or {@code CONT}. */
  public void signal(String name) throws IOException, InterruptedException {
    Programs.outputOf(List.of("sh", "-c", "kill -s \"$0\" \"$1\"", name, "" + process.pid()));
  }

  /** Whether it was told to end. */
  public boolean wasStopped() {
    return stopped;
  }

  /** Sends SIGKILL and waits for the exit. */
  public void kill() {
    stopped = true;
    process.destroyForcibly().onExit().join();
    RUNNING.remove(this);
  }

  /** Sends SIGTERM and waits for the exit; SIGKILL follows if that takes too long. */
  @Override
  public void close() {
    process.destroy();
    try {
      process.waitFor(STOP_LIMIT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    kill();
  }
}
