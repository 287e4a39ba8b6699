package io.teraleaf.e2e.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.jdbc.Step;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes, merges, moving and half-built indexes and SIGKILLs, all at once. */
class PartialIndexesIT {
  private static final int MAX_DELAY_MILLIS = 2500;

  private final Twins twins = new Twins();

  @ParameterizedTest
  @EnumSource
  void everyQueryEqualsThatOnAnUnindexedTwin(Deployment.Shape shape, @TempDir Path folder)
      throws Exception {
    List<Step> steps =
        List.of(
            twins::write,
            twins::write,
            twins::alter,
            twins::alter,
            twins::maintain,
            twins::read,
            (connection, random) -> {
              twins.cancel(connection);
              twins.read(connection, random);
            });
    try (Deployment database =
        Deployment.start(
            shape,
            folder,
            node -> node.withFlag("--segment-rows", 400).withFlag("--buffer-rows", 100))) {
      try (Connection connection = database.connect()) {
        Twins.create(connection);
      }
      new Crashes(database, "twins", steps, MAX_DELAY_MILLIS)
          .run(PartialIndexesIT.class, twins::settle);
    }
    assertThat(twins.waysSeen()).as("implied and other queries, on both table types").hasSize(4);
  }
}
