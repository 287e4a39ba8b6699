package io.teraleaf.e2e.bench.ingest;

import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.Ports;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A throwaway PostgreSQL server on a loopback port, set up for bulk writes. It syncs every commit.
 */
record PostgresServer(Process process, Path programs, int port) implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
  private static final String USER = "postgres";

  /** Where Debian puts the newest version's programs. */
  static Path findPrograms() throws IOException {
    Path versions = Path.of("/usr/lib/postgresql");
    if (!Files.isDirectory(versions)) {
      throw new IOException(
          "PostgreSQL was not found: install it, or name its programs' folder with --postgres");
    }
    try (Stream<Path> installed = Files.list(versions)) {
      return installed.max(Comparator.naturalOrder()).orElse(versions).resolve("bin");
    }
  }

  /** PostgreSQL refuses to run as root, so root runs it as the user {@code postgres}. */
  static PostgresServer start(Path programs, Path folder) throws IOException, InterruptedException {
    Path data = Files.createDirectories(folder.resolve("postgres"));
    List<String> as = List.of();
    if ("root".equals(System.getProperty("user.name"))) {
      Files.setOwner(
          data, data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER));
      as = List.of("setpriv", "--reuid=" + USER, "--regid=" + USER, "--clear-groups");
    }
    Programs.outputOf(
        command(
            as,
            programs.resolve("initdb"),
            "-D",
            data.toString(),
            "-U",
            USER,
            "--auth=trust",
            "--no-locale"));
    int port = Ports.free();
    Path log = folder.resolve("postgres.log");
    Process process =
        new ProcessBuilder(
                command(
                    as,
                    programs.resolve("postgres"),
                    "-D",
                    data.toString(),
                    "--port=" + port,
                    "--listen_addresses=" + NodeCommand.LOOPBACK,
                    "--unix_socket_directories=",
                    "--shared_buffers=6GB",
                    "--max_wal_size=20GB",
                    "--checkpoint_timeout=1h",
                    "--wal_buffers=64MB",
                    "--wal_level=minimal",
                    "--max_wal_senders=0",
                    "--autovacuum=off"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    PostgresServer server = new PostgresServer(process, programs, port);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    long started = System.nanoTime();
    while (!Files.readString(log).contains("ready to accept connections")) {
      if (process.waitFor(POLL_INTERVAL) || System.nanoTime() - started > START_LIMIT.toNanos()) {
        server.close();
        throw new IOException("PostgreSQL did not start:\n" + Files.readString(log));
      }
    }
    return server;
  }

  private static List<String> command(List<String> as, Path program, String... arguments) {
    return Stream.of(as, List.of(program.toString()), List.of(arguments))
        .flatMap(List::stream)
        .toList();
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://" + NodeCommand.LOOPBACK + ":" + port + "/postgres", USER, "");
  }

  void loadCsv(String table, InputStream csv) throws IOException, InterruptedException {
    Process psql =
        new ProcessBuilder(
                command(
                    List.of(),
                    programs.resolve("psql"),
                    "-X",
                    "-q",
                    "-h",
                    NodeCommand.LOOPBACK,
                    "-p",
                    "" + port,
                    "-U",
                    USER,
                    "-c",
                    "COPY " + table + " FROM STDIN CSV"))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (OutputStream in = psql.getOutputStream()) {
      csv.transferTo(in);
    }
    if (psql.waitFor() != 0) {
      throw new IOException("PostgreSQL could not load " + table);
    }
  }

  /** SIGTERM lets it give its shared memory back; its clients must have left. */
  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
