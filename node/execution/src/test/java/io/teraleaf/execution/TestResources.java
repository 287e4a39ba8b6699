package io.teraleaf.execution;

import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.execution.compiler.ExpressionEngine;
import io.teraleaf.execution.query.Cores;
import io.teraleaf.execution.query.NodeResources;
import io.teraleaf.execution.spill.SpillFolder;
import java.nio.file.Path;

/** A node's resources for tests that do not look at them. */
public final class TestResources {
  private TestResources() {}

  public static SpillFolder spillFolder(SimulatedDisk disk) {
    return new SpillFolder(disk, Path.of("/spill"), () -> Long.MAX_VALUE);
  }

  /** Its thread starts only if it is given work. */
  public static NodeResources node() {
    return new NodeResources(
        new ExpressionEngine(), new Cores(1), spillFolder(new SimulatedDisk(0)));
  }
}
