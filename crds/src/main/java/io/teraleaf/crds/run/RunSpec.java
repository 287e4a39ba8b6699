package io.teraleaf.crds.run;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** On which cluster, and when, a resource has its runs. */
public interface RunSpec {
  String CLUSTER = "The TeraleafCluster, in the same namespace.";
  String CLUSTER_PATTERN = "^[a-z][-a-z0-9]*$";
  String SCHEDULE =
      "When runs start, as the five fields of cron. Unset, there is one run, and another whenever the work is changed.";
  String SCHEDULE_PATTERN = "^\\S+( +\\S+){4}$";
  String SUSPEND = "Stops the run that is under way, and starts none. That run goes on afterwards.";
  String RUN_TOKEN = "Any new value asks for one run now.";
  String SPAN_PATTERN = "^[0-9]{1,5}[smhd]$";

  String LENGTH_PATTERN = "^[1-9][0-9]{0,4}[smhd]$";

  String cluster();

  @Nullable String schedule();

  String timeZone();

  boolean suspend();

  @Nullable String runToken();

  /** The time of day to which runs keep, if any. */
  Optional<Window> allowedHours();
}
