package io.teraleaf.server.information;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.storage.table.SegmentDescription;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system tables for which the leaves are asked about sizes. */
final class StorageListings {

  private static final int TABLE_VERSION = 10;

  /** A table with its shares; without any if it is a view or a leaf cannot tell. */
  private record Sized(TableSchema table, List<Share> shares) {
    boolean isView() {
      return table.id() == 0;
    }

    boolean isUsersView() {
      return isView() && !SystemTable.isDatabase(table.database());
    }

    String type() {
      return SystemTable.isDatabase(table.database())
          ? "SYSTEM VIEW"
          : isView() ? "VIEW" : "BASE TABLE";
    }

    @Nullable Long sum(ToLongFunction<Share> figure) {
      return shares.isEmpty()
          ? null
          : shares.stream().filter(Share::isMaster).mapToLong(figure).sum();
    }

    @Nullable Long rows() {
      return sum(share -> share.stats().rows());
    }

    @Nullable Long averageRowBytes() {
      Long rows = rows();
      Long bytes = sum(Share::dataBytes);
      if (rows == null || bytes == null) {
        return null;
      }
      return rows == 0 ? 0 : bytes / rows;
    }
  }

  private record Placed(Share share, Address leaf) {}

  private record Chunk(TableSchema table, int partition, SegmentDescription segment, int position) {
    SegmentDescription.Column column() {
      return segment.columns().get(position);
    }
  }

  private final Aggregator aggregator;
  private final Sequences sequences;
  private final ZoneId zone;

  StorageListings(Aggregator aggregator, Sequences sequences, ZoneId zone) {
    this.aggregator = aggregator;
    this.sequences = sequences;
    this.zone = zone;
  }

  SystemTable tables(Supplier<Stream<TableSchema>> tables) {
    ListedTable<Sized> listing =
        named("TABLES", tables)
            .word("TABLE_TYPE", Sized::type)
            .word("ENGINE", sized -> sized.isView() ? null : ListedTable.ENGINE)
            .number("VERSION", SqlType.INT, sized -> sized.isUsersView() ? null : TABLE_VERSION)
            .word(
                "ROW_FORMAT",
                sized ->
                    sized.isView()
                        ? null
                        : sized.table.options().rowstore() ? "Dynamic" : "Compressed");
    return withSizes(listing)
        .unsigned("AUTO_INCREMENT", sized -> nextAutoIncrement(sized.table))
        .unknown("CREATE_TIME", ListedTable.TIMESTAMP)
        .unknowns(ListedTable.DATETIME, "UPDATE_TIME CHECK_TIME")
        .word(
            "TABLE_COLLATION",
            sized -> sized.isView() ? null : sized.table.options().collation().sqlName())
        .unknown("CHECKSUM", SqlType.BIGINT)
        .word(
            "CREATE_OPTIONS",
            sized -> sized.isUsersView() ? null : createOptions(sized.table.options()))
        .text("TABLE_COMMENT", sized -> sized.isUsersView() ? "VIEW" : sized.table.comment())
        .word("STORAGE_TYPE", sized -> sized.isView() ? null : storageType(sized.table));
  }

  /**
   * Those of {@code PARTITION BY}, which no table has. MySQL gives such a table one nameless row.
   */
  SystemTable partitions(Supplier<Stream<TableSchema>> tables) {
    ListedTable<Sized> listing =
        named("PARTITIONS", tables)
            .unknownWords("PARTITION_NAME SUBPARTITION_NAME")
            .unknowns(
                ListedTable.INT_UNSIGNED,
                "PARTITION_ORDINAL_POSITION SUBPARTITION_ORDINAL_POSITION")
            .unknownWords("PARTITION_METHOD SUBPARTITION_METHOD")
            .unknownWords("PARTITION_EXPRESSION SUBPARTITION_EXPRESSION PARTITION_DESCRIPTION");
    return withSizes(listing)
        .unknown("CREATE_TIME", ListedTable.TIMESTAMP)
        .unknowns(ListedTable.DATETIME, "UPDATE_TIME CHECK_TIME")
        .unknown("CHECKSUM", SqlType.BIGINT)
        .text("PARTITION_COMMENT", _ -> "")
        .word("NODEGROUP", _ -> "")
        .unknownWord("TABLESPACE_NAME");
  }

  private ListedTable<Sized> named(String name, Supplier<Stream<TableSchema>> tables) {
    return new ListedTable<Sized>(name, tables, table -> Stream.of(sized(table)))
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
        .name("TABLE_SCHEMA", sized -> sized.table.database())
        .name("TABLE_NAME", sized -> sized.table.name());
  }

  private static ListedTable<Sized> withSizes(ListedTable<Sized> listing) {
    return listing
        .size("TABLE_ROWS", Sized::rows)
        .size("AVG_ROW_LENGTH", Sized::averageRowBytes)
        .size("DATA_LENGTH", sized -> sized.sum(Share::dataBytes))
        .unknown("MAX_DATA_LENGTH", SqlType.BIGINT_UNSIGNED)
        .size("INDEX_LENGTH", sized -> sized.sum(Share::indexBytes))
        .unknown("DATA_FREE", SqlType.BIGINT_UNSIGNED);
  }

  /** Tools list tables through {@code TABLES}, so it has to work while a leaf is away. */
  private Sized sized(TableSchema table) {
    try {
      return new Sized(table, table.id() == 0 ? List.of() : Share.of(aggregator.sizes(), table));
    } catch (SqlException _) {
      return new Sized(table, List.of());
    }
  }

  private OptionalLong nextAutoIncrement(TableSchema table) {
    return Sequences.columnOf(table) < 0
        ? OptionalLong.empty()
        : OptionalLong.of(sequences.of(table).last() + 1);
  }

  private static String createOptions(TableOptions options) {
    return ((options.reference() ? "reference " : "")
            + (options.sparse() ? "compression=sparse" : ""))
        .strip();
  }

  static String storageType(TableSchema table) {
    return table.options().rowstore() ? "INMEMORY_ROWSTORE" : "COLUMNSTORE";
  }

  SystemTable tableStatistics() {
    return new ListedTable<Placed>("TABLE_STATISTICS", () -> ofEachTable(this::placedShares))
        .name("DATABASE_NAME", placed -> placed.share.table().database())
        .name("TABLE_NAME", placed -> placed.share.table().name())
        .number("ORDINAL", placed -> placed.share.partition())
        .word("HOST", placed -> placed.leaf.host())
        .number("PORT", placed -> placed.leaf.port())
        .word("NODE_TYPE", _ -> "Leaf")
        .word("PARTITION_TYPE", placed -> placed.share.isMaster() ? "Master" : "Reference")
        .number("ROWS", placed -> placed.share.stats().rows())
        .number("MEMORY_USE", placed -> placed.share.memoryBytes())
        .word("STORAGE_TYPE", placed -> storageType(placed.share.table()))
        .number("ROWS_IN_MEMORY", placed -> placed.share.stats().bufferedRows())
        .number("DISK_USE", placed -> placed.share.diskBytes())
        .number("INDEX_BYTES", placed -> placed.share.indexBytes())
        .number("DEAD_ROWS", placed -> placed.share.stats().deadRows())
        .number("SEGMENTS", placed -> placed.share.stats().segments())
        .number("SORTED_RUNS", placed -> placed.share.stats().runs());
  }

  private Stream<Placed> placedShares(Catalog catalog, TableSchema table) {
    List<UUID> placement =
        catalog.databaseOf(table).partitions().stream().map(Placement::primary).toList();
    return Share.of(aggregator.sizes(), table).stream()
        .map(share ->
            new Placed(
                share, catalog.node(placement.get(share.partition())).orElseThrow().address()));
  }

  SystemTable columnarSegments() {
    return new ListedTable<Chunk>(
            "COLUMNAR_SEGMENTS", () -> ofEachTable((_, table) -> chunks(table)))
        .name("DATABASE_NAME", chunk -> chunk.table.database())
        .name("TABLE_NAME", chunk -> chunk.table.name())
        .word("COLUMN_NAME", chunk -> chunk.table.columns().get(chunk.position).name())
        .number("PARTITION", Chunk::partition)
        .number("SEGMENT_ID", chunk -> chunk.segment.id())
        .number("COLUMN_ID", chunk -> chunk.position + 1)
        .number("SORTED_RUN", chunk -> chunk.segment.run())
        .number("ROWS_COUNT", chunk -> chunk.segment.rows())
        .number("DELETED_ROWS_COUNT", chunk -> chunk.segment.deletedRows())
        .number("NULL_COUNT", chunk -> chunk.column().nullCount())
        .word("ENCODING", chunk -> chunk.column().encoding().label())
        .text("MIN_VALUE", chunk -> text(chunk, chunk.column().min()))
        .text("MAX_VALUE", chunk -> text(chunk, chunk.column().max()))
        .number("COMPRESSED_SIZE", chunk -> chunk.column().bytes())
        .number("UNCOMPRESSED_SIZE", chunk -> chunk.column().plainBytes());
  }

  private Stream<Chunk> chunks(TableSchema table) {
    return aggregator.sizes().segments(table).stream()
        .flatMap(each ->
            IntStream.range(0, each.segment().columns().size())
                .mapToObj(
                    position -> new Chunk(table, each.partition(), each.segment(), position)));
  }

  private @Nullable String text(Chunk chunk, Value bound) {
    SqlType type = chunk.table.columns().get(chunk.position).type();
    return switch (bound) {
      case Value.Null _ -> null;
      case Value.OfBytes _ when type.collation() == Collation.BINARY -> Literals.quote(bound, type);
      case Value.OfLong(long micros) when type.kind() == TypeKind.TIMESTAMP ->
          ValueText.of(type, Value.of(Temporals.fromUtc(micros, zone)));
      default -> ValueText.of(type, bound);
    };
  }

  /** Leaves out a table that is dropped or truncated meanwhile. */
  private <T> Stream<T> ofEachTable(BiFunction<Catalog, TableSchema, Stream<T>> rows) {
    Catalog catalog = aggregator.catalog();
    return catalog
        .sharedTables()
        .flatMap(table -> {
          try {
            return rows.apply(catalog, table);
          } catch (SqlException e) {
            if (e.code() == ErrorCode.NO_SUCH_TABLE || e.code() == ErrorCode.TABLE_CHANGED) {
              return Stream.empty();
            }
            throw e;
          }
        });
  }
}
