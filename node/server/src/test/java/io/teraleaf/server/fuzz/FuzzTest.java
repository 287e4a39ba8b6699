package io.teraleaf.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Replays the seeds and all that fuzzing has found, and fuzzes when asked to. Jazzer runs in a JVM
 * of its own, so that its agent slows no other test.
 */
class FuzzTest {
  private static final String TARGETS = "io.teraleaf.server.fuzz.Target#NAMES";
  private static final Path OUTPUT = Path.of("target/fuzz").toAbsolutePath();
  private static final int MAX_INPUT_BYTES = 16 << 10;
  private static final int HANG_SECONDS = 60;

  @ParameterizedTest
  @FieldSource(TARGETS)
  @Timeout(value = HANG_SECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void acceptsItsSeedsAndSurvivesPastFindings(String name) throws IOException {
    Target target = Target.named(name);
    assertThat(target.seeds()).isNotEmpty();
    for (byte[] seed : target.seeds()) {
      assertThat(Trial.run(target, seed)).as("%s", new String(seed, UTF_8)).isTrue();
    }
    Target.stored(name + "/found")
        .forEach((file, input) ->
            assertThatCode(() -> Trial.run(target, input)).as(file).doesNotThrowAnyException());
  }

  /**
   * Mutates the seeds by a fixed sequence. Coverage does not steer it, since that varies with the
   * order of hash tables and with threads, and the inputs would vary with it.
   */
  @ParameterizedTest
  @FieldSource(TARGETS)
  @EnabledIfSystemProperty(named = "fuzz.repeatable", matches = "true")
  void survivesTheRepeatableRun(String name, @TempDir Path folder) throws Exception {
    Target target = Target.named(name);
    Process jazzer =
        jazzer(
                name,
                List.of("-XX:TieredStopAtLevel=1"),
                "--hooks=false",
                seedOption(folder, target.seeds()),
                "-seed=1",
                "-keep_seed=1",
                "-entropic=0",
                "-runs=" + target.repeatableRuns())
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    int status = jazzer.waitFor();
    String log = new String(Files.readAllBytes(folder.resolve("log")), UTF_8);
    assertThat(status).as("%s", log).isZero();
    assertThat(log).contains("Done " + target.repeatableRuns() + " runs");
  }

  static List<String> searched() {
    String chosen = System.getProperty("fuzz.target", "");
    return chosen.isEmpty() ? Target.NAMES : List.of(chosen);
  }

  /** Steered by coverage, and on from where the last search ended. */
  @ParameterizedTest
  @MethodSource("searched")
  @EnabledIfSystemProperty(named = "fuzz.seconds", matches = ".+")
  void survivesASearch(String name, @TempDir Path folder) throws Exception {
    Target target = Target.named(name);
    List<byte[]> seeds = new ArrayList<>(target.seeds());
    seeds.addAll(target.moreSeeds());
    Process jazzer =
        jazzer(
                name,
                List.of(),
                "--instrumentation_includes=io.teraleaf.**:dev.hardwood.**:de.siegmar.**",
                "--instrumentation_excludes=io.teraleaf.kernels.**",
                "--custom_hook_includes=io.teraleaf.**",
                seedOption(folder, seeds),
                "-max_total_time=" + Integer.parseInt(System.getProperty("fuzz.seconds")),
                Files.createDirectories(OUTPUT.resolve(name).resolve("corpus")).toString())
            .start();
    try (BufferedReader log = jazzer.inputReader(UTF_8)) {
      log.lines()
          .filter(line -> !line.matches("INFO: .*|#\\d+\\s+(NEW|REDUCE) .*|\".*# Uses: \\d+"))
          .forEach(line -> System.out.println(name + ": " + line));
    }
    assertThat(jazzer.waitFor()).as("The input is in %s", OUTPUT.resolve(name)).isZero();
  }

  /** As a list, whose order does not depend on the file system. */
  private static String seedOption(Path folder, List<byte[]> seeds) throws IOException {
    List<String> files = new ArrayList<>();
    for (byte[] seed : seeds) {
      files.add(Files.write(folder.resolve("seed-" + files.size()), seed).toString());
    }
    return "-seed_inputs=@" + Files.writeString(folder.resolve("seeds"), String.join(",", files));
  }

  private static ProcessBuilder jazzer(String name, List<String> jvmOptions, String... options)
      throws IOException {
    Path findings = Files.createDirectories(OUTPUT.resolve(name));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    Collections.addAll(
        command,
        "--add-modules=jdk.incubator.vector",
        "--enable-native-access=ALL-UNNAMED",
        "--sun-misc-unsafe-memory-access=allow",
        "-XX:+EnableDynamicAgentLoading",
        "-XX:-OmitStackTraceInFastThrow",
        "-XX:+UseSerialGC",
        "-Xmx2g",
        "-ea:io.teraleaf...",
        "-cp",
        System.getProperty("java.class.path"),
        "com.code_intelligence.jazzer.Jazzer",
        "--target_class=" + Trial.class.getName(),
        "--target_args=" + name,
        "--reproducer_path=" + findings,
        "-artifact_prefix=" + findings + "/",
        "-max_len=" + MAX_INPUT_BYTES,
        "-timeout=" + HANG_SECONDS,
        "-rss_limit_mb=0");
    Collections.addAll(command, options);
    return new ProcessBuilder(command).redirectErrorStream(true);
  }
}
