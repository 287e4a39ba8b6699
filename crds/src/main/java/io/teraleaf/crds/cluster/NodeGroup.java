package io.teraleaf.crds.cluster;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;

/** What aggregators and leaves have in common. */
public sealed interface NodeGroup permits Aggregators, Leaves {
  String RESOURCES =
      "As in a container. The heap follows from the memory limit, or else the request.";
  String DEFAULT_RESOURCES =
      "{\"requests\":{\"cpu\":\"200m\",\"memory\":\"1Gi\"},\"limits\":{\"memory\":\"1Gi\"}}";
  String STORAGE = "Each pod's volume claim.";
  String SCHEDULING = "Where the pods run.";
  String POD_METADATA = "Added to each pod. The operator's own keys win.";
  String ENV = "More environment variables, as in a container. None may start with TERALEAF_.";
  String ENV_RULE = "self.all(e, has(e.name) && !e.name.startsWith('TERALEAF_'))";
  String ENV_MESSAGE =
      "each variable needs a name, and the operator sets TERALEAF_* itself: use spec.settings";

  int count();

  ResourceRequirements resources();

  Storage storage();

  Scheduling scheduling();

  PodMetadata podMetadata();

  List<EnvVar> env();
}
