package io.teraleaf.operator.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.Specs;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImagesTest {
  private static Images of(String spec, String recorded, String... readyImages) {
    TeraleafCluster cluster = Specs.cluster(spec);
    cluster.setStatus(
        new KubernetesSerialization().unmarshal("image: " + recorded, ClusterStatus.class));
    List<Pod> pods =
        Arrays.stream(readyImages)
            .map(image ->
                new PodBuilder()
                    .withNewMetadata()
                    .addToAnnotations(Names.IMAGE, image)
                    .endMetadata()
                    .withNewStatus()
                    .addNewCondition()
                    .withType("Ready")
                    .withStatus("True")
                    .endCondition()
                    .endStatus()
                    .build())
            .toList();
    return new Images(cluster, pods, "default");
  }

  @Test
  void onlyANewClusterTakesTheOperatorsDefault() {
    assertThat(of("", "null").wanted()).isEqualTo("default");
    assertThat(of("", "old").wanted()).isEqualTo("old");
    assertThat(of("", "null", "adopted").wanted()).isEqualTo("adopted");
  }

  @Test
  void anImageIsRecordedOnceAllPodsAreReadyWithIt() {
    assertThat(of("image: new", "old").wanted()).isEqualTo("new");
    assertThat(of("image: new", "old", "new", "new").proven()).isEqualTo("old");
    assertThat(of("image: new", "old", "old", "new", "new").proven()).isEqualTo("old");
    assertThat(of("image: new", "old", "new", "new", "new").proven()).isEqualTo("new");
  }
}
