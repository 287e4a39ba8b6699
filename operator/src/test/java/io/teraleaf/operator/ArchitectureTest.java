package io.teraleaf.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sessions;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses OPERATOR =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/test/"))
          .importPackages("io.teraleaf.operator", "io.teraleaf.crds");

  @Test
  void packagesFormNoCycles() {
    slices().matching("io.teraleaf.(**)").should().beFreeOfCycles().check(OPERATOR);
  }

  @Test
  void theModelAndThePlannerHaveNoClient() {
    noClasses()
        .that()
        .resideInAnyPackage("..operator.model..", "..operator.plan..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(KubernetesClient.class, Session.class, Sessions.class, InstantSource.class)
        .check(OPERATOR);
  }

  @Test
  void quarkusStaysAtTheEdge() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..operator.application..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "jakarta..")
        .check(OPERATOR);
  }
}
