package io.teraleaf.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.node.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A program that is run to its end, without a terminal. */
public final class Program {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(4);

  private final ProcessBuilder builder;
  private String input = "";
  private Optional<Path> inputFile = Optional.empty();

  /** How a program ended. */
  public record Exit(int status, String output, String errors) {}

  private Program(List<String> words) {
    builder = new ProcessBuilder(new ArrayList<>(words));
    builder.environment().keySet().removeIf(name -> name.matches("(MYSQL|MARIADB|TERALEAF)_.*"));
  }

  public static Program of(String... words) {
    return new Program(List.of(words));
  }

  public Program with(String... words) {
    Collections.addAll(builder.command(), words);
    return this;
  }

  public Program withVariable(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Program withInput(String text) {
    input = text;
    return this;
  }

  public Program withInput(Path file) {
    inputFile = Optional.of(file);
    return this;
  }

  public Program in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Exit run() throws IOException, InterruptedException {
    Path streams = Files.createTempDirectory("teraleaf-program");
    try {
      Path output = streams.resolve("output");
      Path errors = streams.resolve("errors");
      Process process =
          builder
              .redirectInput(
                  inputFile.orElse(Files.writeString(streams.resolve("input"), input)).toFile())
              .redirectOutput(output.toFile())
              .redirectError(errors.toFile())
              .start();
      if (!process.waitFor(TIME_LIMIT)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        throw new AssertionError(builder.command() + " did not end:\n" + Files.readString(errors));
      }
      return new Exit(process.exitValue(), Files.readString(output), Files.readString(errors));
    } finally {
      Folders.delete(streams);
    }
  }

  /** Gives the standard output of a run that must succeed. */
  public String succeed() throws IOException, InterruptedException {
    Exit exit = run();
    assertThat(exit.status())
        .as("exit status of %s%n%s%s", builder.command(), exit.output(), exit.errors())
        .isZero();
    return exit.output();
  }
}
