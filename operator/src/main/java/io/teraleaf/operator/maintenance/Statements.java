package io.teraleaf.operator.maintenance;

import io.teraleaf.crds.maintenance.Advance;
import io.teraleaf.crds.maintenance.MaintenanceSpec;
import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.maintenance.TableFacts.Index;
import io.teraleaf.operator.run.Spans;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The SQL of a maintenance run. */
record Statements(MaintenanceSpec spec, TableFacts facts) {
  private static final DateTimeFormatter DATE_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  /** None if the index has that boundary. The terms that are kept keep their settings too. */
  List<String> setBoundary(Index index, Advance advance, Instant boundary) {
    Optional<Instant> from =
        Optional.ofNullable(advance.retain()).map(retain -> boundary.minus(Spans.parse(retain)));
    String condition =
        new Boundary(advance.column(), facts.columnTypes().keySet())
            .move(
                index.condition(),
                constant(index, advance, boundary),
                from.map(time -> constant(index, advance, time)));
    if (condition.equals(index.condition())) {
      return List.of();
    }
    return List.of(
        "SET time_zone = "
            + Sql.literal(index.timeZone())
            + ", date_order = "
            + Sql.literal(index.dateOrder()),
        "ALTER INDEX " + on(index) + " WHERE " + condition + " DEFERRED");
  }

  private String constant(Index index, Advance advance, Instant time) {
    String type = facts.typeOf(advance.column()).orElseThrow();
    // The node reads a constant for a TIMESTAMP in the condition's zone.
    String zone = type.equals("TIMESTAMP") ? index.timeZone() : advance.timeZone();
    ZonedDateTime local = time.atZone(zone.equals("SYSTEM") ? ZoneOffset.UTC : ZoneId.of(zone));
    return Sql.literal(
        (type.equals("DATE") ? DateTimeFormatter.ISO_LOCAL_DATE : DATE_TIME).format(local));
  }

  List<String> work(TableFacts.Leaf leaf, List<Index> indexes) {
    String there = " LEAF " + Sql.literal(leaf.address());
    List<String> statements =
        new ArrayList<>(List.of("SET index_build_cpu_percent = " + spec.cpuPercent()));
    MaintenanceSpec.Optimize optimize = spec.optimize();
    if (optimize != null) {
      String mode =
          switch (optimize) {
            case FLUSH -> " FLUSH";
            case MERGE -> "";
            case FULL -> " FULL";
          };
      statements.add("OPTIMIZE TABLE " + table() + mode + there);
    }
    indexes.forEach(index ->
        statements.add((spec.rebuild() ? "REBUILD" : "BUILD") + " INDEX " + on(index) + there));
    return statements;
  }

  private String on(Index index) {
    return Sql.identifier(index.name()) + " ON " + table();
  }

  private String table() {
    return Sql.identifier(spec.database()) + "." + Sql.identifier(spec.table());
  }
}
