package io.teraleaf.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.server.config.ClusterOptions;
import io.teraleaf.server.config.ConsoleOptions;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.config.TlsFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line up to the point where a node would start; no test here opens a port. */
class StartCommandTest {
  @TempDir Path folder;

  private final Map<String, String> environment = new HashMap<>();
  private final StringWriter output = new StringWriter();
  private final List<NodeConfig> started = new ArrayList<>();

  private int run(Consumer<NodeConfig> runNode, String... arguments) {
    PrintWriter writer = new PrintWriter(output, true);
    return TeraleafCommand.commandLine(environment, runNode)
        .setOut(writer)
        .setErr(writer)
        .execute(arguments);
  }

  private int start(String flags) {
    Stream<String> words = Arrays.stream(flags.split(" ", -1)).filter(word -> !word.isEmpty());
    return run(
        started::add,
        Stream.concat(Stream.of("start", "--data", folder.toString()), words)
            .toArray(String[]::new));
  }

  private void assertRefused(String flags, String reason) {
    output.getBuffer().setLength(0);
    assertThat(start(flags)).isNotZero();
    assertThat(output.toString()).hasLineCount(1).startsWith("teraleaf: ").contains(reason);
    assertThat(started).isEmpty();
  }

  @Test
  void defaultsToAWholeDatabaseOnLoopback() {
    assertThat(start("")).isZero();
    NodeConfig config = started.getFirst();
    assertThat(config.role()).isEqualTo(Role.ALL);
    assertThat(config.host()).isEqualTo("127.0.0.1");
    assertThat(config.ports()).isEqualTo(new Ports(3306, 8080, 3307));
    assertThat(config.console()).isEqualTo(new ConsoleOptions(8443, List.of()));
    assertThat(config.secrets()).isEqualTo(Secrets.NONE);
  }

  @Test
  void flagsOverrideTheEnvironment() {
    environment.put("TERALEAF_DATA", folder.resolve("${new}").toString());
    environment.put("TERALEAF_ROLE", "leaf");
    environment.put("TERALEAF_JOIN", "127.0.0.1:1, [::1]:2");
    environment.put("TERALEAF_HTTP_PORT", "3");
    environment.put("TERALEAF_NODE_PORT", "4");
    environment.put("TERALEAF_CONSOLE_HOSTS", "db, *.example.com");
    environment.put("TERALEAF_BIND", "");
    environment.put("TERALEAF_VERSION", "true");
    assertThat(run(started::add, "start", "--node-port", "5", "--segment-rows", "6")).isZero();
    NodeConfig config = started.getFirst();
    assertThat(config.data()).isEqualTo(folder.resolve("${new}")).isDirectory();
    assertThat(config.role()).isEqualTo(Role.LEAF);
    assertThat(config.cluster().join())
        .containsExactly(new Address("127.0.0.1", 1), new Address("::1", 2));
    assertThat(config.ports()).isEqualTo(new Ports(0, 3, 5));
    assertThat(config.console()).isEqualTo(new ConsoleOptions(0, List.of("db", "*.example.com")));
    assertThat(config.storage().segmentRows()).isEqualTo(6);
  }

  @ParameterizedTest
  @CsvSource({
    "--prot 1, --prot",
    "--port many, --port",
    "--port 65536, --port must be from 0 to 65535",
    "--port 3307, --port and --node-port are both 3307",
    "--tls-cert a --tls-key b --console-port 8080, --http-port and --console-port are both 8080",
    "--console-hosts db:8080, --console-hosts takes names without ports",
    "--console-hosts *, --console-hosts takes names without ports",
    "--role master, --role",
    "--join nowhere, HOST:NODE_PORT",
    "--advertise 0.0.0.0, an address that other nodes can dial",
    "--advertise ::, an address that other nodes can dial",
    "--advertise leaf-1:0, is not HOST or HOST:PORT",
    "--advertise leaf-1:, is not HOST or HOST:PORT",
    "--zone zöne, --zone must be",
    "--zone north --zone-file zone, not both",
    "--redundancy-delay 5, such as 500ms",
    "--redundancy-delay 999999999h, up to a year",
    "--node-tls-cert a --node-tls-key b, Set all of",
    "--require-tls, needs both --tls-cert and --tls-key",
    "--s3-endpoint ^, --s3-endpoint must be like",
    "--scan-threads 0, --scan-threads",
    "--long-query-time -1, --long-query-time must be from 0 to 31536000",
    "--rowstore-percent 91, --rowstore-percent must be from 0 to 90",
    "--segment-rows 0, --segment-rows",
    "--buffer-rows 0, --buffer-rows"
  })
  void refusesBadFlags(String flags, String reason) {
    assertRefused(flags, reason);
  }

  @ParameterizedTest
  @CsvSource({
    "leaf-1, leaf-1, 0",
    "leaf-1:7, leaf-1, 7",
    "fd00::5, fd00::5, 0",
    "[fd00::5], fd00::5, 0",
    "[fd00::5]:7, fd00::5, 7"
  })
  void theAdvertisedPortIsOptional(String text, String host, int port) {
    assertThat(start("--advertise " + text)).isZero();
    assertThat(started.getFirst().cluster().advertise()).contains(new Address(host, port));
  }

  @Test
  void clusterAndBackupSettingsComeFromTheEnvironmentToo() {
    environment.putAll(
        Map.of(
            "TERALEAF_HOST_NAME", "rack-1",
            "TERALEAF_ZONE", "north",
            "TERALEAF_REDUNDANCY_DELAY", "90s",
            "TERALEAF_NODE_TLS_CERT", "tls.crt",
            "TERALEAF_NODE_TLS_KEY", "tls.key",
            "TERALEAF_NODE_TLS_CA", "ca.crt",
            "TERALEAF_BACKUP_ROOT", folder.toString(),
            "TERALEAF_S3_REGION", "local",
            "TERALEAF_S3_ACCESS_KEY", "first",
            "TERALEAF_S3_SECRET_KEY", "second"));
    assertThat(start("--role aggregator --join 127.0.0.1:1")).isZero();
    NodeConfig config = started.getFirst();
    assertThat(config.cluster())
        .isEqualTo(
            new ClusterOptions(
                List.of(new Address("127.0.0.1", 1)),
                Optional.empty(),
                "rack-1",
                "north",
                Duration.ofSeconds(90),
                Optional.of(
                    new TlsFiles(Path.of("tls.crt"), Path.of("tls.key"), Path.of("ca.crt")))));
    assertThat(config.backup())
        .isEqualTo(
            new BackupSettings(
                Optional.of(folder), Optional.empty(), Optional.of("local"), "first", "second"));
    assertThat(config.toString()).doesNotContain("first", "second");
  }

  @Test
  void aPublicAddressNeedsBothSecrets() {
    assertRefused("--bind 0.0.0.0", "TERALEAF_ROOT_PASSWORD and TERALEAF_CLUSTER_SECRET");
    environment.put("TERALEAF_ROOT_PASSWORD", "first");
    assertRefused("--bind ::", "so TERALEAF_CLUSTER_SECRET must be set");
    environment.put("TERALEAF_CLUSTER_SECRET", "second");
    assertThat(start("--bind 0.0.0.0")).isZero();
    assertThat(started.getFirst().toString()).doesNotContain("first", "second");
  }

  @Test
  void readsSecretsFromFiles() throws IOException {
    Path file = folder.resolve("password");
    environment.put("TERALEAF_ROOT_PASSWORD_FILE", file.toString());
    assertRefused("", "cannot be read");
    Files.writeString(file, "\n");
    assertRefused("", "is empty");
    Files.write(file, new byte[5000]);
    assertRefused("", "at most 4096 bytes");
    Files.writeString(file, " s3cret \n");
    environment.put("TERALEAF_ROOT_PASSWORD", "other");
    assertRefused("", "not both");
    environment.remove("TERALEAF_ROOT_PASSWORD");
    assertThat(start("")).isZero();
    assertThat(started.getFirst().secrets().rootPassword()).isEqualTo(" s3cret ");
  }

  @Test
  void aFolderServesOneNodeAtATime() {
    Consumer<NodeConfig> startAnother = _ -> assertRefused("", "is in use by another process");
    assertThat(run(startAnother, "start", "--data", folder.toString())).isZero();
    assertThat(start("")).isZero();
  }

  @Test
  void helpAndVersionStartNothing() {
    assertThat(run(started::add, "start", "--help")).isZero();
    assertThat(run(started::add, "--version")).isZero();
    assertThat(output.toString())
        .contains("--http-port", "-h, --help")
        .containsPattern("Teraleaf \\d+\\.\\d+");
    assertThat(run(started::add)).isEqualTo(2);
    assertThat(run(started::add, "start")).isEqualTo(2);
    assertThat(started).isEmpty();
  }
}
