package io.teraleaf.e2e.kubernetes.local;

import io.teraleaf.e2e.console.Commands;
import io.teraleaf.e2e.kubernetes.support.Toolbox;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Keeps a throwaway Kubernetes for a person to use. */
@Command(
    name = "./dev kubernetes",
    description = "Runs a Kubernetes of one node that has the images. Ctrl-C deletes it.")
public final class KubernetesCommand implements Callable<Integer> {
  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  public static void main(String[] arguments) {
    Commands.runAndExit(new KubernetesCommand(), arguments);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (LocalKubernetes kubernetes = LocalKubernetes.start()) {
      kubernetes.node().importImages();
      System.out.printf(
          "Kubernetes runs until Ctrl-C, which deletes all in it. In another terminal:%n%n"
              + "  export KUBECONFIG=%s PATH=%s:$PATH%n",
          kubernetes.node().kubeconfig(), Toolbox.clients());
      Thread.currentThread().join();
    }
    return 0;
  }
}
