package io.teraleaf.operator.maintenance;

import io.fabric8.kubernetes.api.model.Condition;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.maintenance.Advance;
import io.teraleaf.crds.maintenance.IndexMaintenance;
import io.teraleaf.crds.maintenance.MaintenanceSpec;
import io.teraleaf.crds.maintenance.MaintenanceStatus;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.run.RunKind;
import io.teraleaf.operator.run.RunState;
import io.teraleaf.operator.run.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** IndexMaintenance, as a kind of resource that works in runs. */
final class MaintenanceKind implements RunKind<IndexMaintenance, Progress> {
  private static final int UNKNOWN_DATABASE = 1049;
  private static final int BAD_DATABASE_NAME = 1102;
  private static final int BAD_TABLE_NAME = 1103;
  private static final int UNKNOWN_TABLE = 1146;

  @Override
  public Class<IndexMaintenance> type() {
    return IndexMaintenance.class;
  }

  @Override
  public List<String> work(IndexMaintenance resource) {
    MaintenanceSpec spec = resource.getSpec();
    List<String> work = new ArrayList<>(subject(resource));
    Advance advance = spec.advance();
    if (advance != null) {
      work.addAll(
          List.of(
              advance.column(),
              advance.lag(),
              String.valueOf(advance.retain()),
              advance.timeZone()));
    }
    work.add(spec.rebuild() + " " + spec.optimize());
    work.addAll(spec.indexes());
    return work;
  }

  @Override
  public List<String> subject(IndexMaintenance resource) {
    MaintenanceSpec spec = resource.getSpec();
    return List.of(spec.cluster(), spec.database(), spec.table());
  }

  @Override
  public Survey<Progress> survey(
      IndexMaintenance resource, TeraleafCluster cluster, Session session) {
    MaintenanceSpec spec = resource.getSpec();
    return survey(spec, cluster, () -> TableFacts.read(session, spec.database(), spec.table()));
  }

  @Override
  public Survey<Progress> check(
      IndexMaintenance resource, TeraleafCluster cluster, Session session) {
    MaintenanceSpec spec = resource.getSpec();
    return survey(
        spec, cluster, () -> TableFacts.readDefinition(session, spec.database(), spec.table()));
  }

  private static Survey<Progress> survey(
      MaintenanceSpec spec, TeraleafCluster cluster, Supplier<TableFacts> facts) {
    try {
      return MaintenancePlanner.survey(spec, cluster, facts.get());
    } catch (DatabaseException e) {
      return switch (e.code()) {
        case UNKNOWN_DATABASE, BAD_DATABASE_NAME ->
            new Survey.Wrong<>(
                "UnknownDatabase",
                "Cluster %s has no database '%s'".formatted(spec.cluster(), spec.database()));
        case UNKNOWN_TABLE, BAD_TABLE_NAME ->
            new Survey.Wrong<>(
                "UnknownTable",
                "Database '%s' has no table '%s'".formatted(spec.database(), spec.table()));
        default -> throw e;
      };
    }
  }

  @Override
  public Progress progress(IndexMaintenance resource) {
    MaintenanceStatus status = resource.getStatus();
    return status == null
        ? new Progress(null, List.of())
        : new Progress(status.boundary(), status.leaves());
  }

  @Override
  public void setStatus(
      IndexMaintenance resource, RunState<Progress> state, List<Condition> conditions) {
    resource.setStatus(
        new MaintenanceStatus(
            resource.getMetadata().getGeneration(),
            conditions,
            state.run(),
            state.nextRunTime(),
            state.lastSuccessTime(),
            state.progress().boundary(),
            state.progress().leaves()));
  }
}
