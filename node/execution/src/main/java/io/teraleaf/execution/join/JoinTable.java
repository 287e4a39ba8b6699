package io.teraleaf.execution.join;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a join's build side, found by their keys. Once made, many threads may probe it.
 *
 * <p>A NULL in a test key may equal anything. So the rows are in parts by which of those keys are
 * NULL, and a part is indexed, when a probe row first needs it, by the keys that both have. Other
 * joins have one part and one index.
 */
public final class JoinTable {
  /** {@code verdicts} are set by any thread, and empty unless the build side is judged. */
  private record Part(int nullKeys, Batch rows, byte[] verdicts, Map<Integer, Lookup> lookups) {}

  /**
   * A way to find partners.
   *
   * @param probeKeys the columns of a probe row that the index is asked for
   * @param best the verdict that equal keys can give
   * @param visited the first rows of the chains that have had that verdict as a whole
   */
  record Lookup(
      KeyIndex index,
      List<Integer> probeKeys,
      byte best,
      Batch rows,
      byte[] verdicts,
      boolean[] visited) {}

  private final JoinShape shape;
  private final MemoryBudget memory;
  private final QueryContext context;
  private final List<Part> parts = new ArrayList<>(1);
  private final Lookup main;

  /** {@code memory} is charged for all but the rows themselves. */
  public JoinTable(JoinShape shape, Batch rows, MemoryBudget memory, QueryContext context) {
    this.shape = shape;
    this.memory = memory;
    this.context = context;
    for (NullGroup group : NullGroup.of(rows, shape.buildKeys(), shape.plainKeys())) {
      int judged = shape.judgesBuild() ? group.rows().size() : 0;
      memory.reserve(judged);
      parts.add(new Part(group.nullKeys(), group.rows(), new byte[judged], new HashMap<>()));
    }
    main = lookup(parts.getFirst(), 0);
  }

  /** For pairs without a NULL in a test key. */
  Lookup main() {
    return main;
  }

  /** All that probe rows with these NULLs must try. */
  synchronized List<Lookup> lookups(int nullKeys) {
    List<Lookup> lookups = new ArrayList<>(parts.size());
    for (Part part : parts) {
      int ignored = nullKeys | part.nullKeys;
      lookups.add(
          ignored == 0 ? main : part.lookups.computeIfAbsent(ignored, _ -> lookup(part, ignored)));
    }
    return lookups;
  }

  private Lookup lookup(Part part, int ignoredTestKeys) {
    List<Plan.JoinKey> keys = new ArrayList<>();
    List<Integer> probeKeys = new ArrayList<>();
    List<Integer> buildKeys = new ArrayList<>();
    for (int key = 0; key < shape.buildKeys().size(); key++) {
      if (key < shape.plainKeys() || (ignoredTestKeys >> (key - shape.plainKeys()) & 1) == 0) {
        keys.add(shape.plan().keys().get(key));
        probeKeys.add(shape.probeKeys().get(key));
        buildKeys.add(shape.buildKeys().get(key));
      }
    }
    // An index that is made late may be made on a shared thread, which must wait for no other.
    boolean late = ignoredTestKeys != 0;
    KeyIndex index =
        KeyIndex.of(
            part.rows.select(buildKeys),
            keys,
            late ? 1 : context.workers().threads(),
            memory,
            context);
    int visitable = settlesByKeys() ? part.verdicts.length : 0;
    memory.reserve(visitable);
    return new Lookup(
        index,
        probeKeys,
        late ? Verdicts.UNKNOWN : Verdicts.MATCHED,
        part.rows,
        part.verdicts,
        new boolean[visitable]);
  }

  private boolean settlesByKeys() {
    return !shape.plan().kind().givesRightColumns() && !shape.hasConditions();
  }

  /** Whether a probe row may meet so many rows that a morsel would hold a thread for long. */
  public boolean isSlowToProbe() {
    return !settlesByKeys() && (shape.hasTestKeys() || main.index.hasLongChain());
  }

  /** How rows are found, for a profile. */
  public String kernel() {
    return shape.buildKeys().isEmpty() ? "nested-loops" : main.index.kernel();
  }

  JoinShape shape() {
    return shape;
  }

  /**
   * What the build rows give by themselves once all probing has ended, in pieces that any thread
   * may work out.
   */
  public List<Supplier<List<Batch>>> remainder() {
    List<Supplier<List<Batch>>> pieces = new ArrayList<>();
    for (Part part : parts) {
      for (int start = 0; start < part.verdicts.length; start += Batch.TARGET_ROWS) {
        int from = start;
        int count = Math.min(Batch.TARGET_ROWS, part.verdicts.length - from);
        pieces.add(() ->
            JoinOutput.bounded(JoinOutput.ofBuild(shape, part.rows, part.verdicts, from, count)));
      }
    }
    return pieces;
  }

  /** The join's rows for a whole probe side, and then the {@link #remainder}. */
  public BatchStream join(Supplier<@Nullable Batch> probe, Prober prober) {
    return BatchStream.concat(2, phase -> phase == 0 ? prober.joinAll(probe) : remainderStream());
  }

  BatchStream remainderStream() {
    List<Supplier<List<Batch>>> pieces = remainder();
    return BatchStream.concat(pieces.size(), piece -> BatchStream.of(pieces.get(piece).get()));
  }
}
