package io.teraleaf.operator.database;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.teraleaf.operator.model.Credentials;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.PodStates;
import io.teraleaf.operator.model.Role;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Opens sessions on clusters. It dials pods, so it needs neither DNS nor the Service. */
public final class Sessions {
  private final KubernetesClient client;

  public Sessions(KubernetesClient client) {
    this.client = client;
  }

  /**
   * The operator's own session on the first aggregator that answers; see {@link JdbcSession#open}.
   */
  public Session open(String namespace, String cluster, Duration patience) {
    return open(namespace, cluster, patience, false);
  }

  /** Only for making and mending the operator's account. */
  public Session openAsRoot(String namespace, String cluster, Duration patience) {
    return open(namespace, cluster, patience, true);
  }

  private Session open(String namespace, String cluster, Duration patience, boolean asRoot) {
    Names names = new Names(cluster);
    Credentials credentials =
        Optional.ofNullable(
                client.secrets().inNamespace(namespace).withName(names.nodeSecret()).get())
            .flatMap(Credentials::read)
            .orElseThrow(() ->
                DatabaseException.unreachable("Secret " + names.nodeSecret() + " is missing"));
    // Pods are listed by name, so an aggregator that is to be removed comes last.
    List<Pod> pods =
        client
            .pods()
            .inNamespace(namespace)
            .withLabels(names.labels(Role.AGGREGATOR))
            .list()
            .getItems();
    DatabaseException failure = DatabaseException.unreachable("No aggregator is ready");
    for (Pod pod : pods) {
      if (PodStates.isReady(pod)) {
        var login =
            new JdbcSession.Login(
                asRoot ? Accounts.ROOT : Accounts.OPERATOR,
                asRoot ? credentials.passwordOf(pod) : credentials.operatorPassword(),
                PodStates.offersTls(pod));
        try {
          return JdbcSession.open(pod.getStatus().getPodIP(), Names.MYSQL_PORT, login, patience);
        } catch (DatabaseException e) {
          // All aggregators have the same accounts, but each has its own password for root.
          if (e.isDenial() && !asRoot) {
            throw e;
          }
          failure = e;
        }
      }
    }
    throw failure;
  }
}
