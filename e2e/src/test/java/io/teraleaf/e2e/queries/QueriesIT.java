package io.teraleaf.e2e.queries;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.ReferenceServer;
import io.teraleaf.e2e.harness.Seeds;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Random queries of all shapes give MySQL's answers, with the optimizer's rules on and off. */
class QueriesIT {
  private static final int SCHEMAS = Integer.getInteger("schemas", 2);
  private static final int QUERIES = Integer.getInteger("queries", 60);
  private static final Integer ONLY_SCHEMA = Integer.getInteger("schema");
  private static final Integer ONLY_QUERY = Integer.getInteger("query");
  private static final int MAX_FAILURES = 20;

  @Test
  @Timeout(value = 12, unit = TimeUnit.HOURS)
  void everyStatementEndsAsInMySql(@TempDir Path folder) throws Exception {
    try (Connection reference = ReferenceServer.connect();
        Deployment one = Deployment.start(Deployment.Shape.ONE_PROCESS, folder, node -> node);
        Deployment two = Deployment.start(Deployment.Shape.TWO_LEAVES, folder, node -> node);
        Connection single = one.connect();
        Connection cluster = two.connect()) {
      Judge judge =
          new Judge(reference, new TreeMap<>(Map.of("one process", single, "two leaves", cluster)));
      List<String> failures = new ArrayList<>();
      for (int schema : numbers(SCHEMAS, ONLY_SCHEMA)) {
        Function<Choices, Case> maker = judge.load("shapes", Seeds.random(schema));
        for (int query : numbers(QUERIES, ONLY_QUERY)) {
          if (failures.size() < MAX_FAILURES) {
            String replay = Seeds.replay(getClass()) + " -Dschema=" + schema + " -Dquery=" + query;
            judge
                .check(maker, Seeds.random(schema, query).nextLong())
                .ifPresent(fault -> failures.add(fault + "\nReplay: " + replay));
          }
        }
      }
      assertThat(failures).withFailMessage(() -> String.join("\n\n", failures)).isEmpty();
      if (ONLY_QUERY == null) {
        assertThat(judge.shareOfAnswersWithRows()).isGreaterThan(0.4);
      }
    }
  }

  private static List<Integer> numbers(int count, Integer only) {
    return only == null ? IntStream.range(0, count).boxed().toList() : List.of(only);
  }
}
