package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.node.Checkout;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** The options of every benchmark that makes data. Reports go to stdout, progress to stderr. */
public abstract class Benchmark implements Callable<Integer> {
  /** Describes an option that chooses among the constants of an enum. */
  protected static final String CASES = "Some of: ${COMPLETION-CANDIDATES}, in either letter case.";

  @Option(names = "--seed", description = "Seed of the data.")
  protected long seed = 1;

  @Option(names = "--folder", description = "Holds the files.")
  Path folder = Checkout.root().resolve("target/bench");

  protected final Path folder() {
    return folder.toAbsolutePath();
  }
}
