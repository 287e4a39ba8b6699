package io.teraleaf.e2e.kubernetes;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.teraleaf.e2e.kubernetes.local.LocalNode;
import io.teraleaf.e2e.kubernetes.support.Toolbox;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The ways to speak to one Kubernetes. */
public record Api(Path kubeconfig, KubernetesClient client, Optional<LocalNode> localNode) {
  /** Gives the output, and fails with it unless the command succeeds. */
  public String kubectl(String... arguments) throws IOException, InterruptedException {
    return Programs.outputOf(command("kubectl", arguments));
  }

  public String helm(String... arguments) throws IOException, InterruptedException {
    return Programs.outputOf(command("helm", arguments));
  }

  List<String> command(String program, String... arguments) {
    List<String> words =
        new ArrayList<>(List.of(Toolbox.find(program), "--kubeconfig=" + kubeconfig));
    Collections.addAll(words, arguments);
    return words;
  }
}
