package io.teraleaf.server.information;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.core.access.User;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.server.process.ClusterProcesses;
import io.teraleaf.server.workload.Workload;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.text.CharacterSets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The system tables of an aggregator. Each reads the cluster's state when it is asked for rows. */
public final class InformationSchema {
  private final Aggregator aggregator;
  private final ClusterProcesses processes;
  private final Sequences sequences;
  private final Workload workload;

  public InformationSchema(
      Aggregator aggregator, ClusterProcesses processes, Sequences sequences, Workload workload) {
    this.aggregator = aggregator;
    this.processes = processes;
    this.sequences = sequences;
    this.workload = workload;
  }

  /**
   * In any order, with the rows that the user may see. TIMESTAMP values are shown in {@code zone}.
   */
  public List<SystemTable> tables(ZoneId zone, User user) {
    StorageListings storage = new StorageListings(aggregator, sequences, zone);
    Supplier<Stream<TableSchema>> all = () -> allTables(zone, user);
    Supplier<Survey> surveys = () -> new Survey(aggregator.directory().view());
    ObjectListings objects = new ObjectListings(aggregator);
    UsageListings usage = new UsageListings(aggregator);
    ProcessListings connections = new ProcessListings(processes, user);
    NodeListings nodes = new NodeListings(surveys);
    PartitionListings partitions = new PartitionListings(surveys);
    ConstraintListings constraints = new ConstraintListings(aggregator, all);
    List<SystemTable> tables = new ArrayList<>(ServerListings.all());
    tables.addAll(EmptyListings.all());
    tables.addAll(new AccountListings(aggregator.catalog().users(), user).tables());
    Collections.addAll(
        tables,
        schemata(),
        storage.tables(all),
        storage.partitions(all),
        ColumnListing.of(all, zone),
        IndexListing.of(all),
        constraints.tableConstraints(),
        constraints.keyColumnUsage(),
        constraints.referentialConstraints(),
        constraints.checkConstraints(user),
        objects.views(),
        objects.routines(),
        objects.parameters(),
        connections.local(),
        connections.ofCluster(),
        WorkloadListings.shapes(workload, user),
        WorkloadListings.slow(workload, user),
        nodes.aggregators(),
        nodes.leaves(),
        nodes.stopChecks(),
        partitions.partitions(),
        partitions.redundancy(),
        storage.tableStatistics(),
        storage.columnarSegments(),
        usage.tables(),
        usage.columns(),
        CoverageListing.table(aggregator));
    tables.replaceAll(table -> VisibleRows.of(table, user, aggregator.catalog()));
    return tables;
  }

  private Stream<TableSchema> allTables(ZoneId zone, User user) {
    return Stream.of(
            tables(zone, user).stream()
                .map(SystemTable::schema)
                .sorted(Comparator.comparing(TableSchema::name)),
            aggregator.catalog().sharedTables(),
            new ObjectListings(aggregator).allViews().map(ViewSchema::asTable))
        .flatMap(tables -> tables);
  }

  private SystemTable schemata() {
    record Schema(String name, Collation collation) {}
    return new ListedTable<Schema>(
            "SCHEMATA",
            () ->
                Stream.concat(
                    Stream.of(new Schema(SystemTable.DATABASE, Collation.DEFAULT)),
                    aggregator.catalog().databases().values().stream()
                        .map(database -> new Schema(database.name(), database.collation()))))
        .name("CATALOG_NAME", _ -> ListedTable.CATALOG)
        .name("SCHEMA_NAME", Schema::name)
        .word(
            "DEFAULT_CHARACTER_SET_NAME",
            schema -> CharacterSets.characterSetOf(schema.collation().sqlName()))
        .word("DEFAULT_COLLATION_NAME", schema -> schema.collation().sqlName())
        .unknownWord("SQL_PATH")
        .word("DEFAULT_ENCRYPTION", _ -> "NO");
  }
}
