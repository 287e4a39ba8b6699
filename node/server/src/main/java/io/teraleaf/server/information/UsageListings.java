package io.teraleaf.server.information;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.StorageSurvey;
import io.teraleaf.cluster.aggregator.StorageSurvey.Encoded;
import io.teraleaf.cluster.aggregator.StorageSurvey.Stored;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.storage.table.Chores;
import io.teraleaf.storage.table.TableUsage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The system tables that add up how tables are stored. They work while leaves are away. */
final class UsageListings {
  private final StorageSurvey survey;
  private final Supplier<Stream<TableSchema>> tables;

  UsageListings(Aggregator aggregator) {
    survey = new StorageSurvey(aggregator.directory());
    tables = () -> aggregator.catalog().sharedTables();
  }

  SystemTable tables() {
    ListedTable<Stored> listing =
        ListedTable.inBulk("TABLE_STORAGE", tables, survey::tables)
            .name("TABLE_SCHEMA", each -> each.table().database())
            .name("TABLE_NAME", each -> each.table().name())
            .word("STORAGE_TYPE", each -> StorageListings.storageType(each.table()))
            .flag("IS_REFERENCE", each -> each.table().options().reference())
            .number("SCHEMA_VERSION", each -> each.table().version())
            .number(
                "PARTIAL_INDEXES", each -> countIndexes(each, index -> index.condition() != null))
            .number(
                "UNFINISHED_INDEXES",
                each -> countIndexes(each, index -> !TableKeys.activity(index).isEmpty()))
            .number("PARTITIONS", Stored::partitions)
            .number("MISSING_PARTITIONS", Stored::missing)
            .number("TABLE_ROWS", each -> each.usage().stats().rows())
            .number("DEAD_ROWS", each -> each.usage().stats().deadRows())
            .number("DISK_USE", each -> whole(each).diskBytes())
            .number("MEMORY_USE", each -> whole(each).memoryBytes())
            .number("INDEX_BYTES", each -> whole(each).indexBytes())
            .number("ROWS_IN_MEMORY", each -> each.usage().stats().bufferedRows())
            .number("BYTES_IN_MEMORY", each -> each.usage().stats().bufferedBytes())
            .number("SEGMENTS", each -> each.usage().stats().segments())
            .number("SORTED_RUNS", each -> each.usage().stats().runs())
            .number("COMPRESSED_SIZE", each -> each.usage().stats().segmentBytes())
            .number("UNCOMPRESSED_SIZE", each -> each.usage().plainBytes());
    return withChores(
        withChores(listing, "FLUSHES", TableUsage::flushes), "MERGES", TableUsage::merges);
  }

  private static long countIndexes(Stored stored, Predicate<IndexSchema> wanted) {
    return stored.table().indexes().stream().filter(wanted).count();
  }

  private static Share whole(Stored stored) {
    return new Share(stored.table(), 0, stored.usage().stats(), stored.keyTables());
  }

  private static ListedTable<Stored> withChores(
      ListedTable<Stored> listing, String name, Function<TableUsage, Chores> kind) {
    return listing
        .number(name + "_RUNNING", each -> kind.apply(each.usage()).running())
        .number(name + "_PENDING", each -> kind.apply(each.usage()).pending())
        .number(name + "_DONE", each -> kind.apply(each.usage()).done());
  }

  SystemTable columns() {
    return new ListedTable<Encoded>("COLUMN_STORAGE", tables, survey::columns)
        .name("TABLE_SCHEMA", each -> each.table().database())
        .name("TABLE_NAME", each -> each.table().name())
        .word("COLUMN_NAME", each -> each.table().columns().get(each.usage().column()).name())
        .ordinal("ORDINAL_POSITION", each -> each.usage().column() + 1)
        .word("ENCODING", each -> each.usage().encoding().label())
        .number("SEGMENTS", each -> each.usage().segments())
        .number("ROWS_COUNT", each -> each.usage().rows())
        .number("COMPRESSED_SIZE", each -> each.usage().bytes())
        .number("UNCOMPRESSED_SIZE", each -> each.usage().plainBytes())
        .number("MISSING_PARTITIONS", Encoded::missing);
  }
}
