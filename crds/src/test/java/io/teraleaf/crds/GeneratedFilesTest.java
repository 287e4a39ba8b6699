package io.teraleaf.crds;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The CRDs and their reference follow the types. {@code -Dcrds.update} writes them anew. */
class GeneratedFilesTest {
  private static final List<Class<? extends HasMetadata>> KINDS = List.of(TeraleafCluster.class);

  @TempDir Path output;

  @Test
  void theCrdsAndTheirReferenceAreUpToDate() throws IOException {
    CRDGenerator generator = new CRDGenerator().inOutputDir(output.toFile()).withMinQuotes(true);
    KINDS.forEach(generator::customResourceClasses);
    generator.generate();
    List<CustomResourceDefinition> definitions = new ArrayList<>();
    for (Class<? extends HasMetadata> kind : KINDS) {
      String name = HasMetadata.getFullResourceName(kind);
      String yaml = Files.readString(output.resolve(name + "-v1.yml"));
      check(Path.of("generated", name + ".yaml"), yaml);
      definitions.add(
          new KubernetesSerialization().unmarshal(yaml, CustomResourceDefinition.class));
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
