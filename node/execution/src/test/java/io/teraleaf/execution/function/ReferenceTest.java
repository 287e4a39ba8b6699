package io.teraleaf.execution.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.number.Operators;
import io.teraleaf.sql.ast.AggregateFunction;
import io.teraleaf.sql.plan.WindowFunction;
import io.teraleaf.sql.session.SessionFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The function reference follows the code. {@code -Dfunctions.update} writes it anew. */
class ReferenceTest {
  private static final Path PAGE = Path.of("../../docs/functions.md");

  private static final String OPENING =
      """
      # Functions

      This page is generated from the code by
      `./mvnw test -pl node/execution -am -Dtest=ReferenceTest -Dfunctions.update`.

      A NULL argument gives NULL unless noted. Positions start at 1 and count characters, or bytes in a
      binary string. Other pages cover [operators, casts, patterns and the differences from MySQL](expressions.md),
      [JSON](json.md), and [aggregates and windows](windows.md).
      """;

  @Test
  void everyFunctionThatCanBeNamedIsDescribed() {
    Set<String> operators = Set.of("div", "xor", "like", "member of", Operators.NEGATE);
    assertThat(Functions.definitions())
        .filteredOn(function -> function.about() == null)
        .extracting(Definition::name)
        .allMatch(name -> !Character.isLetter(name.charAt(0)) || operators.contains(name));
  }

  @Test
  void thePageIsUpToDate() throws IOException {
    String expected = page();
    if (System.getProperty("functions.update") != null) {
      Files.writeString(PAGE, expected);
    }
    assertThat(PAGE).as("Run this test with -Dfunctions.update").hasContent(expected);
  }

  private static String page() {
    Map<String, List<String>> sections = new LinkedHashMap<>();
    Function<String, List<String>> section =
        topic -> sections.computeIfAbsent(topic, _ -> new ArrayList<>());
    for (Definition function : Functions.definitions()) {
      Definition.About about = function.about();
      if (about != null) {
        section.apply(about.topic()).add(row(about));
      }
    }
    for (SessionFunction function : SessionFunction.values()) {
      section.apply("The connection").add(row(function + "()", "", function.summary()));
    }
    for (AggregateFunction function : AggregateFunction.values()) {
      section.apply("Aggregates").add(row(function.syntax(), "", function.summary()));
    }
    for (WindowFunction function : WindowFunction.values()) {
      section.apply("Window functions").add(row(function.syntax(), "", function.summary()));
    }
    StringBuilder page = new StringBuilder(OPENING);
    sections.forEach((topic, rows) -> {
      page.append("\n## ").append(topic).append("\n\n| Function | Result |\n|---|---|\n");
      rows.stream().sorted().forEach(page::append);
    });
    return page.toString();
  }

  private static String row(Definition.About about) {
    List<String> names = about.names().stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    String synonyms =
        names.stream().skip(1).map(name -> ", `" + name + "`").collect(Collectors.joining());
    return row(names.getFirst() + "(" + about.arguments() + ")", synonyms, about.summary());
  }

  private static String row(String syntax, String synonyms, String summary) {
    return "| `%s`%s | %s |\n"
        .formatted(syntax.replace("|", "\\|"), synonyms, summary.replaceFirst("\\.$", ""));
  }
}
