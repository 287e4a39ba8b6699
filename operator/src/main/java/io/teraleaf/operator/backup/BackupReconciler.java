package io.teraleaf.operator.backup;

import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.operator.run.RunReconciler;
import java.util.concurrent.TimeUnit;

/** Reconciles TeraleafBackup. The SDK reads the kind from this class's declaration. */
@ControllerConfiguration(
    maxReconciliationInterval =
        @MaxReconciliationInterval(interval = 1, timeUnit = TimeUnit.MINUTES))
public final class BackupReconciler extends RunReconciler<TeraleafBackup, BackupKind.Made> {
  public BackupReconciler(Tools tools) {
    super(new BackupKind(), tools);
  }
}
