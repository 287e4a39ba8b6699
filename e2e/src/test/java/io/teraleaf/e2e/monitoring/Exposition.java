package io.teraleaf.e2e.monitoring;

import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Tool;
import java.io.IOException;
import java.util.List;

/** The text that one process serves at {@code /metrics}. */
record Exposition(String text) {
  /** The names of its own metrics, without the JVM's. */
  List<String> names() {
    return Manual.all("(?m)^# TYPE (teraleaf_\\w+) ", text);
  }

  void assertFollowsTheNamingRules() throws IOException, InterruptedException {
    Program.of(Tool.PROMTOOL.require(), "check", "metrics").withInput(text).succeed();
  }
}
