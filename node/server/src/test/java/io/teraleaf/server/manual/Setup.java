package io.teraleaf.server.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the examples of a page take for granted. A page without a setup file has an empty one. */
record Setup(String sql) {
  static final Path FOLDER = Path.of("src/test/resources/manual");

  private static final Pattern STAND_IN = Pattern.compile("(?m)^-- '(.+)' stands for: (.+)$");

  static Setup of(Page page) throws IOException {
    Path file = fileOf(page);
    return new Setup(Files.exists(file) ? Files.readString(file) : "");
  }

  static Path fileOf(Page page) {
    return FOLDER.resolve(page.name() + ".sql");
  }

  boolean needsACluster() {
    return sql.lines().anyMatch("-- on a cluster"::equals);
  }

  /** Strings that a reader would replace, each with a statement whose first cell replaces it. */
  Map<String, String> standIns() {
    return STAND_IN
        .matcher(sql)
        .results()
        .collect(Collectors.toMap(found -> found.group(1), found -> found.group(2)));
  }
}
