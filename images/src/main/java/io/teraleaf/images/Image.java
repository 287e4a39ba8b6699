package io.teraleaf.images;

import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.buildplan.Port;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Predicate;

/** The images, and what each adds to a base that has {@code java} and a shell. */
enum Image {
  NODE {
    @Override
    void addTo(JibContainerBuilder image, Path root) throws IOException {
      Path distribution = root.resolve("target/dist");
      addApplication(image, distribution.resolve("lib"));
      image
          .addFileEntriesLayer(
              new Layer("launcher")
                  .add(distribution.resolve("bin/teraleaf"), HOME + "/bin/teraleaf")
                  .add(root.resolve("images/files/java"), HOME + "/runtime/bin/java", "755")
                  .build())
          .setEntrypoint(HOME + "/bin/teraleaf")
          .setProgramArguments("start")
          .setExposedPorts(Port.tcp(3306), Port.tcp(3307), Port.tcp(8080), Port.tcp(8443));
    }
  },
  OPERATOR {
    @Override
    void addTo(JibContainerBuilder image, Path root) throws IOException {
      addApplication(image, root.resolve("operator/target/quarkus-app"));
      // It mostly waits, so a small memory counts for more than fast code.
      image
          .setEntrypoint(
              "java",
              "-XX:+UseSerialGC",
              "-XX:TieredStopAtLevel=1",
              "-XX:MaxRAMPercentage=30",
              "-XX:+ExitOnOutOfMemoryError",
              "--enable-native-access=ALL-UNNAMED",
              "--sun-misc-unsafe-memory-access=allow",
              "-jar",
              HOME + "/lib/quarkus-run.jar")
          .setExposedPorts(Port.tcp(8080));
    }
  };

  static final String HOME = "/opt/teraleaf";

  abstract void addTo(JibContainerBuilder image, Path root) throws IOException;

  String title() {
    return "teraleaf-" + name().toLowerCase(Locale.ROOT);
  }

  /** Libraries get a layer of their own, since they are most of the bytes and seldom change. */
  private static void addApplication(JibContainerBuilder image, Path folder) throws IOException {
    Predicate<Path> isLibrary =
        file -> file.startsWith("lib") && !file.toString().contains("io.teraleaf.");
    image
        .addFileEntriesLayer(
            new Layer("libraries").addTree(folder, HOME + "/lib", isLibrary).build())
        .addFileEntriesLayer(
            new Layer("application").addTree(folder, HOME + "/lib", isLibrary.negate()).build());
  }
}
