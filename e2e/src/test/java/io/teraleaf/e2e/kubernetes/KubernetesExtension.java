package io.teraleaf.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Tool;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** Does what {@link OnKubernetes} promises, and prints the state of the pods after a failure. */
final class KubernetesExtension
    implements ExecutionCondition,
        ParameterResolver,
        TestExecutionExceptionHandler,
        LifecycleMethodExecutionExceptionHandler {
  private static final ExtensionContext.Namespace STORE =
      ExtensionContext.Namespace.create(KubernetesExtension.class);

  private volatile boolean failed;

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    if (failed) {
      return ConditionEvaluationResult.disabled("An earlier test of the class has failed.");
    }
    Optional<String> obstacle = Kubernetes.obstacle();
    if (obstacle.isEmpty()) {
      return ConditionEvaluationResult.enabled("There is a Kubernetes.");
    }
    assertThat(System.getenv("CI")).withFailMessage(obstacle.get()).isNotEqualTo("true");
    return ConditionEvaluationResult.disabled(Tool.skipped(obstacle.get()).getMessage());
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Kubernetes.class;
  }

  @Override
  public Kubernetes resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return storeOf(context).computeIfAbsent(Kubernetes.class, _ -> open(), Kubernetes.class);
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    if (!(failure instanceof TestAbortedException)) {
      failed = true;
      describe(context, failure);
    }
    throw failure;
  }

  @Override
  public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    handleTestExecutionException(context, failure);
  }

  private static void describe(ExtensionContext context, Throwable failure) {
    try {
      System.err.println(storeOf(context).get(Kubernetes.class, Kubernetes.class).describe());
    } catch (InterruptedException | RuntimeException e) {
      failure.addSuppressed(new IllegalStateException("Cannot describe the pods: " + e));
    }
  }

  private static ExtensionContext.Store storeOf(ExtensionContext context) {
    return context.getRoot().getStore(STORE);
  }

  private static Kubernetes open() {
    try {
      return Kubernetes.open();
    } catch (IOException | InterruptedException e) {
      throw new ParameterResolutionException("Cannot get a Kubernetes with the operator", e);
    }
  }
}
