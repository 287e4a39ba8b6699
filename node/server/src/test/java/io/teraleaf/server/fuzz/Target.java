package io.teraleaf.server.fuzz;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A reader of bytes that it cannot trust. It may refuse them, with its own errors, and no more. */
interface Target {
  /**
   * What the name of a target, of its folder of inputs and of {@code ./dev fuzz NAME} stand for.
   */
  static Target named(String name) {
    return switch (name) {
      case "packets" -> new PacketTarget();
      case "sql" -> new SqlTarget();
      case "load" -> new LoadTarget();
      case "import" -> new ImportTarget();
      case "segment" -> new SegmentTarget();
      default -> throw new IllegalArgumentException(name + " is none of " + NAMES);
    };
  }

  List<String> NAMES = List.of("packets", "sql", "load", "import", "segment");

  /**
   * Tells whether the input was accepted, and throws if it was neither that nor clearly refused.
   */
  boolean read(byte[] input) throws IOException;

  /** Valid inputs, the same on every run. */
  List<byte[]> seeds() throws IOException;

  /** Further inputs for a search to start from. */
  default List<byte[]> moreSeeds() throws IOException {
    return List.of();
  }

  /** How many inputs the repeatable run tries: a few seconds' worth. */
  int repeatableRuns();

  /** The files of a folder under {@code fuzz} in the tests' resources, by name. */
  static SortedMap<String, byte[]> stored(String folder) throws IOException {
    SortedMap<String, byte[]> inputs = new TreeMap<>();
    Path path = Path.of("src/test/resources/fuzz", folder);
    if (Files.isDirectory(path)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
        for (Path file : files) {
          inputs.put(file.getFileName().toString(), Files.readAllBytes(file));
        }
      }
    }
    return inputs;
  }
}
