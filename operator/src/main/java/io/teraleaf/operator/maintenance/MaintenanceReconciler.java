package io.teraleaf.operator.maintenance;

import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.teraleaf.crds.maintenance.IndexMaintenance;
import io.teraleaf.operator.run.RunReconciler;
import java.util.concurrent.TimeUnit;

/** Reconciles IndexMaintenance. The SDK reads the kind from this class's declaration. */
@ControllerConfiguration(
    maxReconciliationInterval =
        @MaxReconciliationInterval(interval = 1, timeUnit = TimeUnit.MINUTES))
public final class MaintenanceReconciler extends RunReconciler<IndexMaintenance, Progress> {
  public MaintenanceReconciler(Tools tools) {
    super(new MaintenanceKind(), tools);
  }
}
