package io.teraleaf.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Plans each statement of {@code errors.txt} and {@code plans.txt}, in a new session. */
class StatementCasesTest {
  /** Each line is the start of an outcome, a bar, and a statement. */
  @TestFactory
  Stream<DynamicTest> failsOrPlansAsListed() throws IOException {
    return resource("errors.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.split(" \\| ", 2))
        .map(parts ->
            DynamicTest.dynamicTest(
                parts[1],
                () -> {
                  String outcome = new FakeSession().error(parts[1]);
                  String[] codeAndText = parts[0].split(" ", 2);
                  assertThat(outcome)
                      .as(parts[1])
                      .startsWith(codeAndText[0])
                      .contains(codeAndText[codeAndText.length - 1]);
                }));
  }

  /** Each paragraph is a comment, a query and its plan. */
  @TestFactory
  Stream<DynamicTest> givesTheListedPlanWhichSurvivesTheCodec() throws IOException {
    return Stream.of(resource("plans.txt").split("\n\n", -1))
        .map(paragraph -> paragraph.split("\n", 3))
        .map(parts ->
            DynamicTest.dynamicTest(
                parts[0],
                () -> {
                  FakeSession session = new FakeSession();
                  assertThat(session.explain(parts[1]).strip())
                      .as(parts[1])
                      .isEqualTo(parts[2].strip());
                  SentFragments.assertSurviveTheCodec(session.select(parts[1]).query().root());
                }));
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = StatementCasesTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
