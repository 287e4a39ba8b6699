package io.teraleaf.e2e.durability;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/** What can happen to a file. */
enum Damage {
  FLIPPED_BIT,
  CUT_IN_HALF,
  DELETED;

  void apply(Path file, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int used = bytes.length;
    while (used > 1 && bytes[used - 1] == 0) {
      used--;
    }
    switch (this) {
      case FLIPPED_BIT -> {
        bytes[random.nextInt(used)] ^= (byte) (1 << random.nextInt(8));
        Files.write(file, bytes);
      }
      case CUT_IN_HALF -> Files.write(file, Arrays.copyOf(bytes, used / 2));
      case DELETED -> Files.delete(file);
    }
  }
}
