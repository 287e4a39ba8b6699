package io.teraleaf.e2e.kubernetes;

import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The images under test.
 *
 * @param prefix the registry, with a path if it has one
 */
public record Images(String prefix, String tag) {
  private static final Pattern VERSION = Pattern.compile("(?m)^appVersion: (\\S+)");

  /** As the charts name them by default. */
  static final String LOCAL_PREFIX = "localhost";

  static Images under(String prefix) throws IOException {
    return new Images(
        prefix, Programs.find(VERSION, Files.readString(Operator.chart().resolve("Chart.yaml"))));
  }

  public String node() {
    return prefix + "/teraleaf-node:" + tag;
  }

  public String operator() {
    return prefix + "/teraleaf-operator:" + tag;
  }

  /** The values that the operator's chart needs beyond its defaults. */
  List<String> chartValues() {
    return prefix.equals(LOCAL_PREFIX)
        ? List.of()
        : List.of(
            "image.repository=" + prefix + "/teraleaf-operator",
            "image.pullPolicy=Always",
            "nodeImage.repository=" + prefix + "/teraleaf-node");
  }
}
