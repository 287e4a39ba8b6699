package io.teraleaf.crds;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.maintenance.IndexMaintenance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The CRDs and their reference follow the types. {@code -Dcrds.update} writes them anew. */
class GeneratedFilesTest {
  private static final List<Class<? extends HasMetadata>> KINDS =
      List.of(TeraleafCluster.class, IndexMaintenance.class, TeraleafBackup.class);

  private static final String HEADER = "# Generated from the types in crds/src. Do not edit.\n";

  @TempDir Path output;

  @Test
  void theCrdsAndTheirReferenceAreUpToDate() throws IOException {
    List<CustomResourceDefinition> definitions = new ArrayList<>();
    for (Class<? extends HasMetadata> kind : KINDS) {
      CustomResourceDefinition definition = Definitions.of(kind, output);
      String yaml = new KubernetesSerialization().asYaml(definition).replaceFirst("^---\n", "");
      check(Path.of("generated", definition.getMetadata().getName() + ".yaml"), HEADER + yaml);
      definitions.add(definition);
    }
    check(Path.of("../docs/crd-reference.md"), Reference.of(definitions));
    assertThat(Path.of("generated").toFile().list()).hasSameSizeAs(KINDS);
  }

  private static void check(Path file, String expected) throws IOException {
    if (System.getProperty("crds.update") != null) {
      Files.writeString(file, expected);
    }
    assertThat(file).as("Run ./mvnw -pl crds test -Dcrds.update").hasContent(expected);
  }
}
