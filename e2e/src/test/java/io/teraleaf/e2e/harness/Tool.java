package io.teraleaf.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.kubernetes.support.Toolbox;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.opentest4j.TestAbortedException;

/** An outside program that some tests need. Without it they are skipped, or fail under CI. */
public enum Tool {
  CHROMEDRIVER("chromedriver", "ChromeDriver", "Chromium's chromedriver", "--version"),
  CHROMIUM("chromium", "Chromium", "Chromium, as chromium", "--version"),
  HELM("helm", "Version:", "helm", "version"),
  MARIADB("mariadb", "MariaDB", "the mariadb client", "--version"),
  MARIADB_DUMP("mariadb-dump", "MariaDB", "mariadb-dump", "--version"),
  // Debian's mysql and mysqld are MariaDB under other names.
  MYSQL("mysql", "^(?!.*MariaDB).*Ver", "MySQL's own mysql client", "--version"),
  MYSQL_DUMP("mysqldump", "^(?!.*MariaDB).*Ver", "MySQL's own mysqldump", "--version"),
  MYSQL_SERVER("mysqld", "^(?!.*MariaDB).*Ver", "MySQL's own mysqld, 8.4 or later", "--version"),
  MYSQL2(
      "node", "found", "a Node.js with mysql2 on NODE_PATH", "-p", "require('mysql2') && 'found'"),
  OPENSSL("openssl", "OpenSSL [3-9]", "OpenSSL 3 or later", "version"),
  PROMETHEUS("prometheus", "prometheus, version", "Prometheus", "--version"),
  PROMTOOL("promtool", "promtool, version", "Prometheus's promtool", "--version"),
  SEAWEEDFS("weed", "version", "SeaweedFS's weed", "version"),
  SQLALCHEMY(
      "python3",
      "found",
      "a python3 with SQLAlchemy and PyMySQL",
      "-c",
      "import pymysql, sqlalchemy; print('found')"),
  SYSBENCH("sysbench", "sysbench", "sysbench", "--version"),
  PYMYSQL("python3", "found", "a python3 with PyMySQL", "-c", "import pymysql; print('found')");

  private final String fileName;
  private final String expectedOutput;
  private final String description;
  private final String probe;

  Tool(String fileName, String expectedOutput, String description, String... probe) {
    this.fileName = fileName;
    this.expectedOutput = expectedOutput;
    this.description = description;
    this.probe = String.join("\n", probe);
  }

  /** The first program of that name, on the PATH or fetched, that answers the probe rightly. */
  public Optional<String> find() throws IOException, InterruptedException {
    String folders = System.getenv("PATH") + File.pathSeparator + Toolbox.clients();
    for (String folder : folders.split(File.pathSeparator, -1)) {
      Path candidate = Path.of(folder, fileName).toAbsolutePath();
      if (Files.isExecutable(candidate) && answersProbe(candidate)) {
        return Optional.of(candidate.toString());
      }
    }
    return Optional.empty();
  }

  public String require() throws IOException, InterruptedException {
    Optional<String> found = find();
    if (found.isPresent()) {
      return found.get();
    }
    String reason = "This test needs " + description + " on the PATH.";
    assertThat(System.getenv("CI")).withFailMessage(reason).isNotEqualTo("true");
    throw skipped(reason);
  }

  /** A command-line client pointed at the node, with no option files read. */
  public Program clientOf(NodeProcess node) throws IOException, InterruptedException {
    return Program.of(require(), "--no-defaults", "--batch", "--skip-column-names", "--user=root")
        .with("--host=" + NodeCommand.LOOPBACK, "--port=" + node.port("mysql"));
  }

  /** Maven prints no reason for a skipped test, so this does. */
  public static TestAbortedException skipped(String reason) {
    System.err.println("SKIPPED: " + reason);
    return new TestAbortedException(reason);
  }

  private boolean answersProbe(Path candidate) throws IOException, InterruptedException {
    String output = Program.of(candidate.toString()).with(probe.split("\n", -1)).run().output();
    return Pattern.compile(expectedOutput).matcher(output).find();
  }
}
