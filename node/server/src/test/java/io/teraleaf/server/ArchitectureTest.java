package io.teraleaf.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shape of the whole node, checked here because the server has every module in reach. */
class ArchitectureTest {
  private static final JavaClasses NODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("io.teraleaf");

  @ParameterizedTest
  @CsvSource({
    "core, core",
    "kernels, core kernels",
    "storage, core kernels storage",
    "sql, core sql",
    "execution, core kernels storage sql execution",
    "cluster, core storage sql execution cluster",
    "mysql, core mysql",
    "client, client",
    "server, core storage sql execution cluster mysql client server"
  })
  void modulesDependOneWay(String module, String allowed) {
    String[] allowedPackages =
        Arrays.stream(allowed.split(" ", -1))
            .map(ArchitectureTest::packagesOf)
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(packagesOf(module))
        .should()
        .onlyDependOnClassesThat(
            JavaClass.Predicates.resideInAnyPackage(allowedPackages)
                .or(JavaClass.Predicates.resideOutsideOfPackage("io.teraleaf..")))
        .check(NODE);
  }

  @Test
  void packagesFormNoCycles() {
    slices().matching("io.teraleaf.(**)").should().beFreeOfCycles().check(NODE);
  }

  @Test
  void quarkusStaysAtTheEdgeOfTheServer() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packagesOf("server.application"), packagesOf("server.command"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "jakarta..", "org.eclipse.microprofile..")
        .check(NODE);
  }

  @Test
  void onlyKernelsUseTheVectorApi() {
    noClasses()
        .that()
        .resideOutsideOfPackage(packagesOf("kernels"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.incubator.vector..")
        .check(NODE);
  }

  @Test
  void storageAndClusterReachFilesOnlyThroughDisk() {
    noClasses()
        .that()
        .resideInAnyPackage(packagesOf("storage"), packagesOf("cluster"))
        .and()
        // Ratis opens its own files, so crash tests replace the Consensus as a whole.
        .resideOutsideOfPackage(packagesOf("cluster.consensus"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.nio\\.file\\.(Files|FileSystems?)|java\\.nio\\.channels\\.\\w*FileChannel"
                + "|java\\.io\\.(RandomAccessFile|File(InputStream|OutputStream|Reader|Writer)?)"
                + "|io\\.vertx\\.core\\.file\\..*|io\\.teraleaf\\.core\\.io\\.LocalDisk")
        .because("crash tests replace the Disk")
        .check(NODE);
  }

  @Test
  void everyPackageIsNullMarked() {
    List<JavaPackage> packages = NODE.stream().map(JavaClass::getPackage).distinct().toList();
    assertThat(packages).isNotEmpty();
    assertThat(packages)
        .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
        .extracting(JavaPackage::getName)
        .isEmpty();
  }

  private static String packagesOf(String module) {
    return "io.teraleaf." + module + "..";
  }
}
