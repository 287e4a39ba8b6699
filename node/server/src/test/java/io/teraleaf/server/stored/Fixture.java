package io.teraleaf.server.stored;

import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.server.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What {@code ./dev fixture} has kept of one version, unpacked. */
record Fixture(Path source, Path unpacked) {
  private static final Path FOLDER = Path.of("src/test/resources/stored");
  private static final FileTime AS_STORED = FileTime.fromMillis(0);

  /** Long enough for the same test of another checkout to end. */
  private static final Duration PORT_WAIT = Duration.ofMinutes(1);

  static List<Fixture> unpackAll(Path parent) throws IOException {
    List<Fixture> fixtures = new ArrayList<>();
    try (Stream<Path> versions = Files.list(FOLDER)) {
      for (Path source : versions.sorted().toList()) {
        Fixture fixture = new Fixture(source, parent.resolve(source.getFileName()));
        fixture.unpack();
        fixtures.add(fixture);
      }
    }
    return fixtures;
  }

  private void unpack() throws IOException {
    try (ZipFile zip = new ZipFile(source.resolve("data.zip").toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        Path file = unpacked.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        try (InputStream content = zip.getInputStream(entry)) {
          Files.copy(content, file);
        }
        Files.setLastModifiedTime(file, AS_STORED);
      }
    }
  }

  Path reads() {
    return source.resolve("read.test");
  }

  Path writes() {
    return source.resolve("write.test");
  }

  /** The files below a folder of it whose names end so. */
  List<Path> files(String folder, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(unpacked.resolve(folder))) {
      return files
          .filter(file -> file.toString().endsWith(ending) && Files.isRegularFile(file))
          .sorted()
          .toList();
    }
  }

  static boolean isAsStored(Path file) {
    return file.toFile().exists() && file.toFile().lastModified() == AS_STORED.toMillis();
  }

  /** Of {@code single} or {@code cluster}. */
  Catalog catalog(String deployment) throws IOException {
    return CatalogCodec.load(new LocalDisk(), files(deployment, "catalog").getFirst());
  }

  /** Each node takes the port that it had, since the others dial it there. */
  TestCluster start(String deployment) throws IOException {
    List<NodeEntry> nodes = catalog(deployment).nodes();
    for (NodeEntry node : nodes) {
      await("a free " + node.address() + ", where the stored node must listen")
          .pollDelay(Duration.ZERO)
          .atMost(PORT_WAIT)
          .until(() -> isFree(node.address().port()));
    }
    TestCluster cluster =
        TestCluster.reopen(
            unpacked.resolve(deployment), nodes, BackupSettings.under(unpacked.resolve("backups")));
    cluster.awaitReady();
    return cluster;
  }

  private static boolean isFree(int port) {
    try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
