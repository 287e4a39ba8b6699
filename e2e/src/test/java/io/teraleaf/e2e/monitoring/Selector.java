package io.teraleaf.e2e.monitoring;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A metric's name in a query, with its matchers such as {@code state="online"}. */
record Selector(String metric, List<String> matchers) {
  /** Label lists are matched too, only so that {@code teraleaf_cluster} there is passed over. */
  private static final Pattern IN_QUERY =
      Pattern.compile(
          "(?:by|on) \\([^)]*\\)|\\b(up|(?:teraleaf|jvm|process)_\\w+)\\b(?:\\{([^}]*)})?");

  static List<Selector> allIn(String query) {
    return IN_QUERY
        .matcher(query)
        .results()
        .filter(found -> found.group(1) != null)
        .map(found ->
            new Selector(
                found.group(1),
                found.group(2) == null ? List.of() : List.of(found.group(2).split(", "))))
        .toList();
  }

  boolean isOperators() {
    return metric.startsWith("teraleaf_operator_");
  }

  /**
   * A query for each value that it allows a label, so that no misspelt one hides behind another.
   */
  List<String> alternatives() {
    List<String> queries = new ArrayList<>(List.of(withMatchers(matchers)));
    for (String matcher : matchers) {
      String[] labelAndValues = matcher.split("=~", 2);
      if (labelAndValues.length == 2) {
        for (String value : Manual.all("(\\w+)", labelAndValues[1])) {
          queries.add(withMatchers(List.of(labelAndValues[0] + "=\"" + value + "\"")));
        }
      }
    }
    return queries;
  }

  private String withMatchers(List<String> given) {
    return metric + "{" + String.join(", ", given) + "}";
  }
}
