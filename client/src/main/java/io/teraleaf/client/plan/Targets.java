package io.teraleaf.client.plan;

import io.teraleaf.client.connection.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the table's column for a name in a file. */
public final class Targets {
  private final List<Column> existing;
  private final Map<String, Column> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, List<Column>> byKey;
  private final ValueOptions options;

  /**
   * Knows the table.
   *
   * @param existing empty if the table is to be made
   */
  public Targets(List<Column> existing, ValueOptions options) {
    this.existing = existing;
    this.options = options;
    if (!existing.isEmpty() && !options.types.isEmpty()) {
      throw new Refusal("--type is for new tables, and the table exists");
    }
    List<Column> known = new ArrayList<>(existing);
    options.types.forEach((name, type) -> known.add(new Column(name, type.strip())));
    known.forEach(column -> byName.put(column.name(), column));
    byKey = known.stream().collect(Collectors.groupingBy(column -> Names.key(column.name())));
  }

  List<Column> existing() {
    return existing;
  }

  ValueOptions options() {
    return options;
  }

  /** Whether a header may have this name. */
  public boolean knows(String name) {
    return !existing.isEmpty() && (find(name) != null || isIgnored(name));
  }

  /** Of the table, or as {@code --type} gives it. */
  @Nullable Column find(String name) {
    List<Column> alike = byKey.getOrDefault(Names.key(name), List.of());
    return byName.getOrDefault(name, alike.size() == 1 ? alike.getFirst() : null);
  }

  boolean isIgnored(String name) {
    return options.ignored.stream().anyMatch(other -> Names.key(other).equals(Names.key(name)));
  }
}
