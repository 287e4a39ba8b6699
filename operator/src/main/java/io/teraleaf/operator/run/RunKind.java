package io.teraleaf.operator.run;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.CustomResource;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.run.RunSpec;
import io.teraleaf.crds.run.RunStatus;
import io.teraleaf.operator.database.Session;
import java.util.List;

/**
 * A kind of resource that works in runs.
 *
 * @param <P> a run's progress, which is kept in the status
 */
public interface RunKind<R extends CustomResource<? extends RunSpec, ? extends RunStatus>, P> {
  Class<R> type();

  /** The parts of the spec that say what is to be done. A run is abandoned if one changes. */
  List<String> work(R resource);

  /** Two resources of a namespace that have the same subject never have runs at once. */
  List<String> subject(R resource);

  /** The cluster is ready. */
  Survey<P> survey(R resource, TeraleafCluster cluster, Session session);

  /** As {@link #survey} between runs, where only a {@link Survey.Wrong} counts. */
  default Survey<P> check(R resource, TeraleafCluster cluster, Session session) {
    return survey(resource, cluster, session);
  }

  P progress(R resource);

  void setStatus(R resource, RunState<P> state, List<Condition> conditions);
}
