package io.teraleaf.e2e.node;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** Where a node runs: plainly on this machine, or in some confinement. */
public interface Host {
  Host LOCAL = new Host() {};

  /** What the node binds. */
  default String address() {
    return NodeCommand.LOOPBACK;
  }

  /** The words before a command that make it run here. They must not fork, or signals go astray. */
  default List<String> entry() {
    return List.of();
  }

  /** Runs something that opens sockets to {@link #address}. */
  default <T> T reach(Callable<T> dial) throws Exception {
    return dial.call();
  }

  /** The path by which this JVM sees one of the host's files. */
  default Path locate(Path file) {
    return file;
  }

  /** This machine, with only one of its processors. Needs Linux. */
  static Host onProcessor(int number) {
    return new Host() {
      @Override
      public List<String> entry() {
        return List.of("taskset", "--cpu-list", Integer.toString(number));
      }
    };
  }
}
