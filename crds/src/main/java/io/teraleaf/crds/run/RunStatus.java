package io.teraleaf.crds.run;

import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of a resource's runs. Times are in RFC 3339, in UTC. */
public interface RunStatus {
  String SUCCEEDED = "Succeeded";

  String OBSERVED_GENERATION = "The generation of the resource that this status describes.";
  String CONDITIONS =
      "Succeeded: True or False for the last run, False for a wrong spec, and Unknown while a run waits or works.";
  String LAST_RUN = "The run that is under way, or else the last one.";
  String NEXT_RUN_TIME = "When the next run is due. It is in the past while that run waits.";
  String LAST_SUCCESS_TIME = "When a run last succeeded.";

  List<Condition> conditions();

  @Nullable Run lastRun();

  @Nullable String nextRunTime();

  @Nullable String lastSuccessTime();
}
