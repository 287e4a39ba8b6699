package io.teraleaf.e2e.monitoring;

import io.teraleaf.e2e.node.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The page on monitoring, which must list exactly the metrics and alerts that exist. */
final class Manual {
  private Manual() {}

  /** The names in the first column of the tables in a section, with their prefix. */
  static List<String> metrics(String heading, String prefix) throws IOException {
    return all("(?m)^\\| (`[^|]*)", section(heading)).stream()
        .flatMap(cell -> all("`(\\w+)`", cell).stream())
        .map(name -> prefix + name)
        .toList();
  }

  static List<String> runbookEntries() throws IOException {
    return all("(?m)^### (\\w+)$", section("Alerts"));
  }

  private static String section(String heading) throws IOException {
    String page = Files.readString(Checkout.root().resolve("docs/monitoring.md"));
    return all("(?s)\n## " + heading + "\n(.*?)(?:\n## |\\z)", page).getFirst();
  }

  /** The first group of each match. */
  static List<String> all(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }
}
