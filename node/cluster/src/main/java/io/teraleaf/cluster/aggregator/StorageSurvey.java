package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.leaf.ColumnUsage;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.transaction.KeyTables;
import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableUsage;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How tables are stored, by the primaries that answer. It waits for no failover, and counts one
 * copy of a reference table.
 */
public final class StorageSurvey {
  /**
   * One table.
   *
   * @param missing those of its partitions that the figures lack
   * @param keyTables the sum over the hidden tables of its unique keys
   */
  public record Stored(
      TableSchema table, int partitions, int missing, TableUsage usage, TableStats keyTables) {}

  /** A column in one of its encodings; {@code missing} is as for its table. */
  public record Encoded(TableSchema table, int missing, ColumnUsage usage) {}

  private record Answers<T>(Collection<T> all, int missing) {}

  /** Tables that lie in the same partitions, so that one call to each leaf does for all. */
  private record Spread(String database, boolean reference) {
    static Spread of(TableSchema table) {
      return new Spread(table.database(), table.options().reference());
    }

    int partitionsIn(Database found) {
      return reference ? 1 : found.partitionCount();
    }
  }

  private final Directory directory;

  public StorageSurvey(Directory directory) {
    this.directory = directory;
  }

  public Stream<Stored> tables(Stream<TableSchema> tables) {
    return tables
        .collect(Collectors.groupingBy(Spread::of, LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .flatMap(group ->
            databaseOf(group.getKey())
                .flatMap(
                    found -> tables(found, group.getKey().partitionsIn(found), group.getValue())));
  }

  private Stream<Stored> tables(Database database, int partitions, List<TableSchema> tables) {
    List<Long> ids =
        tables.stream()
            .flatMap(table -> Stream.concat(Stream.of(table.id()), keyTableIds(table)))
            .toList();
    Answers<List<TableUsage>> answers =
        ask(database, partitions, (leaf, primaries) -> leaf.storage().usage(primaries, ids));
    Map<Long, TableUsage> sums = new HashMap<>();
    for (List<TableUsage> answer : answers.all()) {
      for (int i = 0; i < ids.size(); i++) {
        sums.merge(ids.get(i), answer.get(i), TableUsage::plus);
      }
    }
    return tables.stream()
        .map(table ->
            new Stored(
                table,
                partitions,
                answers.missing(),
                sums.getOrDefault(table.id(), TableUsage.EMPTY),
                keyTableIds(table)
                    .map(id -> sums.getOrDefault(id, TableUsage.EMPTY).stats())
                    .reduce(TableStats.EMPTY, TableStats::plus)));
  }

  private static Stream<Long> keyTableIds(TableSchema table) {
    return KeyTables.keysOf(table).stream()
        .filter(IndexSchema::isUnique)
        .map(key -> table.keyTable(key).id());
  }

  public Stream<Encoded> columns(TableSchema table) {
    if (table.options().rowstore()) {
      return Stream.empty();
    }
    Spread spread = Spread.of(table);
    return databaseOf(spread)
        .map(found ->
            ask(
                found,
                spread.partitionsIn(found),
                (leaf, primaries) -> leaf.storage().columnUsage(primaries, table)))
        .flatMap(answers ->
            ColumnUsage.sums(answers.all().stream().flatMap(List::stream)).stream()
                .map(usage -> new Encoded(table, answers.missing(), usage)));
  }

  /** None if it has just been dropped. */
  private Stream<Database> databaseOf(Spread spread) {
    return directory.catalog().database(spread.database()).stream();
  }

  private <T> Answers<T> ask(
      Database database, int partitions, BiFunction<Leaf, List<Primary>, T> question) {
    Map<UUID, List<Primary>> led = Primary.byLeaf(database, Lists.positions(partitions));
    Function<UUID, List<Primary>> primariesOf = leaf -> led.getOrDefault(leaf, List.of());
    Map<UUID, T> answers =
        Canvass.ask(
            directory,
            led.keySet(),
            leaf -> question.apply(directory.contact(leaf).leaf(), primariesOf.apply(leaf)));
    int answered = answers.keySet().stream().map(primariesOf).mapToInt(List::size).sum();
    return new Answers<>(answers.values(), partitions - answered);
  }
}
