package io.teraleaf.storage.index;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.segment.Segment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which of one segment's rows meet the conditions of its indexes. Pieces record rows and no
 * condition, so one whose rows are right stays as it is when the condition changes. Safe for
 * threads.
 */
final class Targets {
  /** {@code metBy} are pieces that have been seen to hold just these rows. */
  private record Target(IndexCondition condition, Cover rows, List<IndexPiece> metBy) {}

  private final RowCondition.Compiler conditions;
  private final Map<Long, Target> byIndex = new ConcurrentHashMap<>();

  Targets(RowCondition.Compiler conditions) {
    this.conditions = conditions;
  }

  /** Worked out once for each index's latest condition. */
  Cover of(Segment segment, long indexId, @Nullable IndexCondition condition) {
    return condition == null
        ? Cover.all(segment.rowCount())
        : target(segment, indexId, condition).rows();
  }

  /** Whether the pieces have exactly the rows that meet the condition. */
  boolean isMet(Layers layers, long indexId, IndexCondition condition) {
    Target target = target(layers.segment(), indexId, condition);
    if (!target.metBy().isEmpty() && target.metBy().equals(layers.pieces())) {
      return true;
    }
    Cover covered = layers.cover();
    if (!covered.equals(target.rows())) {
      return false;
    }
    byIndex.put(indexId, new Target(condition, covered, layers.pieces()));
    return true;
  }

  void keepOnly(TableSchema table) {
    byIndex.keySet().removeIf(id -> table.index(id).map(IndexSchema::condition).isEmpty());
  }

  private Target target(Segment segment, long indexId, IndexCondition condition) {
    Target known = byIndex.get(indexId);
    if (known == null || !known.condition().equals(condition)) {
      known = new Target(condition, Cover.of(segment, conditions.compile(condition)), List.of());
      byIndex.put(indexId, known);
    }
    return known;
  }
}
