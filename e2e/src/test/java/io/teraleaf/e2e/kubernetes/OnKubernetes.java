package io.teraleaf.e2e.kubernetes;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * A test class whose methods can take the one {@link Kubernetes} of the run as a parameter. They
 * are the chapters of a story: they share an instance, run by their {@link Order}, and are skipped
 * once one has failed. Such classes share the operator, so they run one after another. They mostly
 * wait, and one class of another kind runs beside them. {@code ./dev e2e NAME} prepares the images
 * if the name has "Kubernetes" in it.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(KubernetesExtension.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(Integer.MAX_VALUE)
@Execution(ExecutionMode.SAME_THREAD)
public @interface OnKubernetes {}
