package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.queries.Case.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Compares the outcomes of random statements in MySQL and in each way that Teraleaf runs them. */
final class Judge {
  private static final int SCALAR_PERCENT = Integer.getInteger("scalars", 20);
  private static final int INTERNAL_ERROR = 1105;
  private static final int LINES_SHOWN = 4;

  /** MySQL's rewrites have bugs of their own. Without them it gives a second opinion. */
  private static final String PLAIN_MYSQL =
      "SET optimizer_switch = 'semijoin=off,materialization=off,derived_merge=off,"
          + "derived_condition_pushdown=off,block_nested_loop=off'";

  private static final List<String> RULES =
      List.of(
          "decorrelate",
          "push_filters",
          "imply_conditions",
          "simplify_joins",
          "join_order",
          "prune_columns",
          "merge_projections",
          "top_n",
          "simplify_groups",
          "aggregate_early",
          "statistics");

  private final Connection reference;
  private final Map<String, Connection> products;
  private int answers;
  private int answersWithRows;

  /** {@code products} has a connection to each deployment, by its name. */
  Judge(Connection reference, Map<String, Connection> products) {
    this.reference = reference;
    this.products = products;
  }

  /** Replaces the database {@code name} everywhere, and gives the maker of its statements. */
  Function<Choices, Case> load(String name, Random random) throws SQLException {
    Schema schema = new Schema(random);
    String drop = "DROP DATABASE IF EXISTS " + name;
    String create = "CREATE DATABASE " + name;
    Sql.execute(reference, drop, create + " COLLATE utf8mb4_0900_ai_ci", "USE " + name);
    Sql.execute(reference, "SET max_execution_time = 2000");
    Sql.execute(reference, schema.forMySql().toArray(String[]::new));
    String compile = random.nextInt(4) == 0 ? "ALWAYS" : "NEVER";
    for (Connection product : products.values()) {
      Sql.execute(product, drop, create + " PARTITIONS " + random.nextInt(2, 5), "USE " + name);
      Sql.execute(product, "SET max_execution_time = 60000, teraleaf_compile = " + compile);
      Sql.execute(product, schema.forTeraleaf().toArray(String[]::new));
    }
    List<Source> sources = new ArrayList<>(schema.sources());
    addView("seen", random.nextLong(), schema.sources()).ifPresent(sources::add);
    return choices -> {
      int percentile = choices.nextInt(100);
      if (percentile < SCALAR_PERCENT) {
        return new Scalars(choices).statement();
      }
      return percentile % 16 == 0
          ? new Changes(choices).statement(schema.sources())
          : new Selects(choices).statement(sources);
    };
  }

  /** Gives nothing if MySQL refuses the view. */
  private Optional<Source> addView(String name, long seed, List<Source> tables)
      throws SQLException {
    Source query = new Selects(new Choices(seed, Set.of(), 0)).derived(Scope.top(tables, 1));
    Case definition = Case.query(query.sql(), false);
    if (definition.forMySql().run(reference).errorCode() != 0) {
      return Optional.empty();
    }
    String create = "CREATE VIEW " + name + " AS ";
    Sql.execute(reference, create + definition.mySql());
    for (Connection product : products.values()) {
      Sql.execute(product, create + definition.sql());
    }
    return Optional.of(query.as(name));
  }

  /**
   * Tries the statement of a seed with all rules and with none, and then with other literals, with
   * all rules and with some. Reports it shrunk if it fails.
   */
  Optional<String> check(Function<Choices, Case> maker, long seed) throws SQLException {
    Random random = new Random(seed);
    String someRules =
        RULES.stream()
            .filter(_ -> random.nextInt(3) == 0)
            .map(rule -> "," + rule + "=off")
            .collect(Collectors.joining("", "all=on", ""));

    for (int shift = 0; shift < 2; shift++) {
      Case whole = maker.apply(new Choices(seed, Set.of(), shift));
      List<String> rules = List.of("all=on", shift == 0 ? "all=off" : someRules);
      Optional<String> fault = fault(whole, rules);
      if (fault.isPresent()) {
        return Optional.of(
            shrink(maker, seed, shift, rules).orElse(whole.sql() + "\n" + fault.get()));
      }
    }
    return Optional.empty();
  }

  /** Agreement on errors and empty results would prove little. */
  double shareOfAnswersWithRows() {
    return (double) answersWithRows / answers;
  }

  private Optional<String> shrink(
      Function<Choices, Case> maker, long seed, int shift, List<String> rules) throws SQLException {
    Set<Long> pruned = new HashSet<>();
    Set<Long> tried = new HashSet<>();
    Optional<String> shortest = Optional.empty();
    while (true) {
      Choices choices = new Choices(seed, pruned, shift);
      int length = maker.apply(choices).sql().length();
      Optional<Long> part = choices.parts().stream().filter(id -> !tried.contains(id)).findFirst();
      if (part.isEmpty()) {
        return shortest;
      }
      tried.add(part.get());
      pruned.add(part.get());
      Case smaller = maker.apply(new Choices(seed, pruned, shift));
      Optional<String> fault =
          smaller.sql().length() < length ? fault(smaller, rules) : Optional.empty();
      if (fault.isPresent()) {
        shortest = Optional.of(smaller.sql() + "\n" + fault.get());
      } else {
        pruned.remove(part.get());
      }
    }
  }

  private Optional<String> fault(Case statement, List<String> settings) throws SQLException {
    Outcome expected = statement.forMySql().run(reference);
    answers++;
    answersWithRows += expected.lines().size() > 1 ? 1 : 0;

    Map<Outcome, List<String>> modesByOutcome = new LinkedHashMap<>();
    for (Map.Entry<String, Connection> product : products.entrySet()) {
      for (String rules : settings) {
        Sql.execute(product.getValue(), "SET optimizer_rules = '" + rules + "'");
        modesByOutcome
            .computeIfAbsent(statement.run(product.getValue()), _ -> new ArrayList<>())
            .add(product.getKey() + " " + rules);
      }
    }
    Set<Outcome> outcomes = modesByOutcome.keySet();
    if (expected.errorCode() != 0 && !statement.mayFail()) {
      return disagreement(modesByOutcome);
    }
    if (outcomes.stream().allMatch(expected::agreesWith)
        || outcomes.stream().allMatch(secondOpinion(statement)::agreesWith)) {
      return Optional.empty();
    }
    StringJoiner report = new StringJoiner("\n");
    modesByOutcome.forEach((actual, modes) -> {
      if (!actual.agreesWith(expected)) {
        report.add("  MySQL:    " + beyond(expected, actual));
        report.add("  Teraleaf: " + beyond(actual, expected));
        report.add("  in " + (modesByOutcome.size() == 1 ? "every mode" : modes));
      }
    });
    return Optional.of(report.toString());
  }

  /** MySQL refuses a few sound queries. The modes that answer must then agree with each other. */
  private static Optional<String> disagreement(Map<Outcome, List<String>> modesByOutcome) {
    List<Outcome> outcomes =
        modesByOutcome.keySet().stream()
            .filter(outcome -> outcome.errorCode() == 0 || outcome.errorCode() == INTERNAL_ERROR)
            .toList();
    if (outcomes.size() <= 1 && outcomes.stream().allMatch(outcome -> outcome.errorCode() == 0)) {
      return Optional.empty();
    }
    return Optional.of(
        outcomes.stream()
            .map(outcome -> {
              Outcome other =
                  outcome.equals(outcomes.getFirst()) ? outcomes.getLast() : outcomes.getFirst();
              return "  In " + modesByOutcome.get(outcome) + ": " + beyond(outcome, other);
            })
            .collect(Collectors.joining("\n")));
  }

  private Outcome secondOpinion(Case statement) throws SQLException {
    Sql.execute(reference, PLAIN_MYSQL);
    Outcome outcome = statement.forMySql().run(reference);
    Sql.execute(reference, "SET optimizer_switch = DEFAULT");
    return outcome;
  }

  /** Describes an outcome by the lines that the other lacks. */
  private static String beyond(Outcome outcome, Outcome other) {
    if (outcome.errorCode() != 0 || outcome.lines().isEmpty()) {
      return "error " + outcome.errorCode() + ": " + outcome.message();
    }
    List<String> own = new ArrayList<>(outcome.lines());
    other.lines().forEach(own::remove);
    boolean onlyOrderDiffers = own.isEmpty() && outcome.lines().size() == other.lines().size();
    List<String> shown = onlyOrderDiffers ? outcome.lines() : own;
    return (outcome.lines().size() - 1)
        + " rows, with "
        + shown.stream().limit(LINES_SHOWN).toList();
  }
}
