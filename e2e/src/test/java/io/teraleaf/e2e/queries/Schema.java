package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.harness.Dice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small tables full of NULLs and repeats, each stored in a way of its own. */
final class Schema {
  private static final List<Sort> SORTS =
      List.of(
          Sort.INT,
          Sort.INT,
          Sort.BIG,
          Sort.DECIMAL,
          Sort.DOUBLE,
          Sort.TEXT,
          Sort.BINARY,
          Sort.DATE,
          Sort.DATETIME);
  private static final List<String> COLUMNS = Scope.both(List.of("id"), Sort.columnNames(SORTS));

  private final Dice dice;
  private final List<Source> sources = new ArrayList<>();
  private final List<String> forMySql = new ArrayList<>();
  private final List<String> forTeraleaf = new ArrayList<>();

  Schema(Random random) {
    dice = new Dice(random);
    addTable("tiny", dice.between(0, 5));
    addTable("few", dice.between(5, 8));
    // An outer join stays on the leaves only if it preserves over 100 rows.
    boolean large = dice.percent(30);
    addTable("more", large ? dice.between(105, 115) : dice.between(8, 12));
    addTable("most", large ? dice.between(115, 140) : dice.between(12, 20));
    addEdges();
  }

  List<Source> sources() {
    return sources;
  }

  List<String> forMySql() {
    return forMySql;
  }

  List<String> forTeraleaf() {
    return forTeraleaf;
  }

  private void addTable(String name, int rows) {
    List<Integer> nullPercents =
        dice.several(SORTS.size(), SORTS.size(), () -> dice.of(List.of(0, 15, 15, 50)));
    StringJoiner definitions = new StringJoiner(", ").add("id INT NOT NULL");
    for (int i = 0; i < SORTS.size(); i++) {
      String type = Terms.GRAMMAR.expand(SORTS.get(i) + "_TYPE", dice);
      definitions.add(
          COLUMNS.get(i + 1) + " " + type + (nullPercents.get(i) == 0 ? " NOT NULL" : " NULL"));
    }
    create(
        name,
        definitions.toString(),
        COLUMNS,
        rows,
        () ->
            IntStream.range(0, SORTS.size())
                .mapToObj(i ->
                    dice.percent(nullPercents.get(i))
                        ? "NULL"
                        : Terms.GRAMMAR.expand(SORTS.get(i) + "_LITERAL", dice))
                .collect(Collectors.joining(", ")));
    sources.add(new Source(name, COLUMNS, rows));
  }

  private void addEdges() {
    String definitions = Scalars.GRAMMAR.expand("COLUMNS", dice);
    List<String> columns =
        Arrays.stream(definitions.split(", ", -1))
            .filter(column -> !column.endsWith("JSON"))
            .map(column -> column.split(" ", 2)[0])
            .toList();
    create(Scalars.TABLE, definitions, columns, 8, () -> Scalars.GRAMMAR.expand("VALUES", dice));
  }

  /** Some rows are flushed and some buffered, and either may lie beside deleted ones. */
  private void create(
      String name, String definitions, List<String> keyable, int rows, Supplier<String> values) {
    Supplier<String> column = () -> dice.of(dice.percent(70) ? keyable.subList(0, 3) : keyable);
    String kind = dice.word("", "", "", "ROWSTORE ", "ROWSTORE ", "REFERENCE ");
    String keys =
        dice.word("", ", PRIMARY KEY (id)", ", PRIMARY KEY (id)", ", UNIQUE KEY (id)")
            + (dice.percent(40) ? ", KEY (" + column.get() + ")" : "")
            + (!kind.equals("REFERENCE ") && dice.percent(60)
                ? ", SHARD KEY (" + column.get() + ")"
                : "")
            + (kind.isEmpty() && dice.percent(40) ? ", SORT KEY (" + column.get() + ")" : "");
    forMySql.add("CREATE TABLE " + name + " (" + definitions + ")");
    forTeraleaf.add("CREATE " + kind + "TABLE " + name + " (" + definitions + keys + ")");
    int deleted = dice.percent(40) ? 2 : 0;
    List<String> tuples = new ArrayList<>();
    for (int id = -deleted; id < rows; id++) {
      tuples.add("(" + id + ", " + values.get() + ")");
    }
    Collections.shuffle(tuples, dice.random());
    int flushed = dice.of(List.of(0, tuples.size() / 2, tuples.size(), tuples.size()));
    insert(name, tuples.subList(0, flushed));
    forTeraleaf.add("OPTIMIZE TABLE " + name + " FLUSH");
    insert(name, tuples.subList(flushed, tuples.size()));
    add("DELETE FROM " + name + " WHERE id < 0");
  }

  private void insert(String table, List<String> tuples) {
    if (!tuples.isEmpty()) {
      add("INSERT INTO " + table + " VALUES " + String.join(", ", tuples));
    }
  }

  private void add(String statement) {
    forMySql.add(statement);
    forTeraleaf.add(statement);
  }
}
