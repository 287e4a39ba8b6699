package io.teraleaf.e2e.kubernetes;

import io.teraleaf.e2e.kubernetes.support.Tunnel;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * A pod from which connections are made. So they use the cluster's DNS and Services as an
 * application's would, and need nothing of the Kubernetes but its API.
 */
final class Gateway {
  private static final String NAME = "gateway";

  private final TestNamespace home;

  Gateway(TestNamespace home, Images images) throws IOException, InterruptedException {
    this.home = home;
    home.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s}
        spec:
          terminationGracePeriodSeconds: 0
          containers:
            - name: gateway
              image: "%s"
              command: [sleep, infinity]
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
        """
            .formatted(NAME, images.node()));
  }

  Tunnel tunnelTo(String host, int port) throws IOException, InterruptedException {
    home.awaitReady(NAME);
    return new Tunnel(
        new ServerSocket(0, 0, InetAddress.ofLiteral(NodeCommand.LOOPBACK)),
        home.command("kubectl", "exec", "--stdin", NAME, "--"),
        host,
        port);
  }

  /** The node image's name by its digest: to the operator, another image. */
  String imageByDigest() throws IOException, InterruptedException {
    return home.awaitReady(NAME).getStatus().getContainerStatuses().getFirst().getImageID();
  }
}
