package io.teraleaf.e2e.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Dice;
import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.ReferenceServer;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Random queries on random tables give MySQL's answers, however Teraleaf runs them. */
@Order(Integer.MAX_VALUE)
class DifferentialIT {
  private static final List<Integer> TABLE_ROWS = List.of(3000, 9000, 5000, 50_000, 16_000);
  private static final int TABLES = Integer.getInteger("tables", TABLE_ROWS.size());
  private static final int QUERIES = Integer.getInteger("queries", 25);
  private static final Integer ONLY_TABLE = Integer.getInteger("table");
  private static final Integer ONLY_QUERY = Integer.getInteger("query");
  private static final int MAX_FAILURES = 20;

  private static final List<String> ENCODINGS =
      List.of("dictionary", "run-length", "integer-value", "paged");
  private static final String SIMD_KERNEL = "simd\\d+";
  private static final String COMPILED = "compiled";

  private final List<String> failures = new ArrayList<>();
  private final Map<Mode, StringBuilder> profiles = new LinkedHashMap<>();

  private record Mode(Deployment.Shape shape, boolean simd, boolean compiled) {
    static List<Mode> on(Deployment.Shape shape) {
      return Stream.of(true, false)
          .flatMap(simd -> Stream.of(new Mode(shape, simd, false), new Mode(shape, simd, true)))
          .toList();
    }

    String setting() {
      return "SET teraleaf_simd = %s, teraleaf_compile = '%s'"
          .formatted(simd ? "ON" : "OFF", compiled ? "ALWAYS" : "NEVER");
    }
  }

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void everyModeAgreesWithMySql(@TempDir Path folder) throws Exception {
    UnaryOperator<NodeCommand> settings = node -> node.withFlag("--segment-rows", 10_000);
    try (Deployment one =
            Deployment.start(
                Deployment.Shape.ONE_PROCESS,
                folder,
                node -> Installation.asShipped(settings.apply(node)));
        Deployment two = Deployment.start(Deployment.Shape.TWO_LEAVES, folder, settings);
        Connection reference = ReferenceServer.connect();
        Connection single = one.connect();
        Connection cluster = two.connect()) {
      Sql.execute(reference, "CREATE DATABASE queries", "USE queries");
      Sql.execute(single, "CREATE DATABASE d PARTITIONS 1", "USE d");
      Sql.execute(cluster, "CREATE DATABASE d PARTITIONS 4", "USE d");
      Map<Deployment.Shape, Connection> products =
          new EnumMap<>(
              Map.of(Deployment.Shape.ONE_PROCESS, single, Deployment.Shape.TWO_LEAVES, cluster));
      for (int table : numbers(TABLES, ONLY_TABLE)) {
        checkTable(table, reference, products);
      }
      assertThat(failures).withFailMessage(() -> String.join("\n\n", failures)).isEmpty();
    }
    if (ONLY_TABLE == null) {
      profiles.forEach(DifferentialIT::assertEveryPathWasMet);
    }
  }

  private void checkTable(
      int number, Connection reference, Map<Deployment.Shape, Connection> products)
      throws SQLException {
    RandomTable table =
        new RandomTable(new Dice(Seeds.random(number)), TABLE_ROWS.get(number % TABLE_ROWS.size()));
    table.loadIntoReference(reference);
    for (Connection product : products.values()) {
      table.loadIntoProduct(product);
    }
    for (int index : numbers(QUERIES, ONLY_QUERY)) {
      Query query =
          index == 0
              ? RandomQueries.wholeTable(table.columns())
              : new RandomQueries(new Dice(Seeds.random(number, index)), table.columns()).next();
      Map<String, List<Mode>> faults = compare(query, index, reference, products);
      if (!faults.isEmpty()) {
        failures.add(
            "%s%nTable: %s%n%s%nReplay: %s -Dtable=%d -Dquery=%d"
                .formatted(
                    query.sql(), table, describe(faults), Seeds.replay(getClass()), number, index));
        assertThat(failures)
            .withFailMessage(() -> String.join("\n\n", failures))
            .hasSizeLessThan(MAX_FAILURES);
      }
    }
  }

  /** Gives each way in which the product was wrong, with the modes that were wrong that way. */
  private Map<String, List<Mode>> compare(
      Query query, int index, Connection reference, Map<Deployment.Shape, Connection> products) {
    List<String> expected;
    try {
      expected = query.answer(reference);
    } catch (SQLException e) {
      return Map.of("MySQL refused it: " + e.getMessage(), List.of());
    }
    Map<String, List<Mode>> faults = new LinkedHashMap<>();
    products.forEach((shape, product) -> {
      List<Mode> modes = Mode.on(shape);
      // The whole table is a large answer, and reading it involves no choice of mode.
      for (Mode mode : index == 0 ? modes.subList(0, 1) : modes) {
        boolean profiled = index > 0 && mode.equals(modes.get(index % modes.size()));
        fault(query, expected, product, mode, profiled)
            .ifPresent(fault -> faults.computeIfAbsent(fault, _ -> new ArrayList<>()).add(mode));
      }
    });
    return faults;
  }

  private Optional<String> fault(
      Query query, List<String> expected, Connection product, Mode mode, boolean profiled) {
    try {
      Sql.execute(product, mode.setting());
      List<String> actual = query.answer(product);
      if (profiled) {
        profiles
            .computeIfAbsent(mode, _ -> new StringBuilder())
            .append(Sql.profile(product, query.sql()));
      }
      int row = Arrays.mismatch(expected.toArray(), actual.toArray());
      return row < 0
          ? Optional.empty()
          : Optional.of(
              "  MySQL    %s%n  Teraleaf %s"
                  .formatted(describe(expected, row), describe(actual, row)));
    } catch (SQLException e) {
      return Optional.of("  Error " + e.getErrorCode() + ": " + e.getMessage());
    }
  }

  private static void assertEveryPathWasMet(Mode mode, StringBuilder profile) {
    Predicate<String> met = pattern -> Pattern.compile(pattern).matcher(profile).find();
    assertThat(ENCODINGS).as("encodings scanned in %s", mode).allMatch(met);
    assertThat(met.test(SIMD_KERNEL)).as("SIMD kernels ran in %s", mode).isEqualTo(mode.simd());
    assertThat(met.test(COMPILED)).as("compiled code ran in %s", mode).isEqualTo(mode.compiled());
  }

  private static String describe(List<String> rows, int row) {
    return "row "
        + (row + 1)
        + " of "
        + rows.size()
        + ": "
        + (row < rows.size() ? rows.get(row) : "none");
  }

  private static String describe(Map<String, List<Mode>> faults) {
    return faults.entrySet().stream()
        .map(fault ->
            fault.getKey()
                + "\n  in "
                + (fault.getValue().size() == 8 ? "every mode" : fault.getValue()))
        .collect(Collectors.joining("\n"));
  }

  private static List<Integer> numbers(int count, Integer only) {
    return only == null ? IntStream.range(0, count).boxed().toList() : List.of(only);
  }
}
