package io.teraleaf.e2e.node;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One {@code teraleaf start} command. */
public record NodeCommand(
    Path launcher,
    Path data,
    Host host,
    Map<String, String> flags,
    Map<String, String> environment) {
  public static final String LOOPBACK = "127.0.0.1";

  public static final String WARM_UP = "TERALEAF_WARM_UP";
  private static final Set<String> INHERITED = Set.of("TERALEAF_JAVA_OPTS", WARM_UP);

  /** A node on free loopback ports. */
  public static NodeCommand of(Path launcher, Path data) {
    return new NodeCommand(
        launcher,
        data,
        Host.LOCAL,
        Map.of("--port", "0", "--http-port", "0", "--node-port", "0"),
        Map.of());
  }

  public NodeCommand withFlag(String flag, Object value) {
    return new NodeCommand(launcher, data, host, with(flags, flag, value.toString()), environment);
  }

  public NodeCommand withVariable(String name, String value) {
    return new NodeCommand(launcher, data, host, flags, with(environment, name, value));
  }

  public NodeCommand on(Host other) {
    return new NodeCommand(launcher, data, other, flags, environment)
        .withFlag("--bind", other.address());
  }

  /** Takes the node's output. It lies beside the data folder. */
  public Path log() {
    return data.resolveSibling(data.getFileName() + ".log");
  }

  ProcessBuilder toProcessBuilder() {
    List<String> words = new ArrayList<>(host.entry());
    Collections.addAll(words, launcher.toString(), "start", "--data", data.toString());
    flags.forEach((flag, value) -> Collections.addAll(words, flag, value));
    ProcessBuilder builder = new ProcessBuilder(words);
    // Inherited settings could make the node join, or listen for, a real cluster.
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("TERALEAF_") && !INHERITED.contains(name));
    builder.environment().putAll(environment);
    return builder;
  }

  private static Map<String, String> with(Map<String, String> map, String key, String value) {
    Map<String, String> copy = new TreeMap<>(map);
    copy.put(key, value);
    return Collections.unmodifiableMap(copy);
  }
}
