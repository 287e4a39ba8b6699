package io.teraleaf.execution.scan;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import java.util.List;
import java.util.stream.Stream;

/** What a profile says of how a morsel is read. */
final class ScanProfile {
  private ScanProfile() {}

  static void opened(Morsel morsel, Recorder recorder, OperatorStats stats) {
    recorder.enterPartition(stats, morsel.partition(), morsel.rows());
    if (morsel instanceof Morsel.Buffered) {
      recorder.count(stats, "rows_buffered", morsel.rows());
      return;
    }
    recorder.count(stats, "segments_scanned", morsel.from() == 0 ? 1 : 0);
    if (morsel instanceof Morsel.Picked) {
      recorder.count(stats, "rows_picked", morsel.rows());
    }
  }

  static void ways(
      Morsel morsel,
      List<Integer> columns,
      List<FilterStep> codeSteps,
      List<ValueStep> valueSteps,
      Recorder recorder,
      OperatorStats stats) {
    if (!(morsel instanceof Morsel.InSegment stored)) {
      return;
    }
    Stream.concat(
            columns.stream(),
            stored.conditions().stream().flatMap(condition -> condition.columns().stream()))
        .filter(column -> column != RowIds.COLUMN)
        .forEach(column ->
            recorder.label(
                stats, "encodings", stored.segment().column(column).data().encoding().label()));
    if (!columns.isEmpty() && morsel instanceof Morsel.Stored) {
      recorder.twinKernel(stats, "unpack");
    }
    codeSteps.forEach(step -> name(step, recorder, stats));
    valueSteps.forEach(step -> name(step, recorder, stats));
  }

  private static void name(FilterStep step, Recorder recorder, OperatorStats stats) {
    switch (step) {
      case FilterStep.CodeRange range when range.column().hasRuns() ->
          recorder.kernel(stats, "filter-runs");
      case FilterStep.CodeSet set when set.column().hasRuns() ->
          recorder.kernel(stats, "filter-runs");
      case FilterStep.CodeRange _ -> recorder.twinKernel(stats, "filter-code-range");
      case FilterStep.CodeSet _ -> recorder.twinKernel(stats, "filter-code-set");
      case FilterStep.ValueRange _ -> recorder.twinKernel(stats, "filter-value-range");
      case ValueStep.Compared _ -> recorder.kernel(stats, "filter-compare");
      case ValueStep.Evaluated _ -> recorder.kernel(stats, "filter-expression");
      case FilterStep.CodeDifference _ -> recorder.twinKernel(stats, "filter-two-codes");
      case FilterStep.KeyBits _ -> recorder.twinKernel(stats, "filter-key-bits");
      case ValueStep.Keys _ -> recorder.kernel(stats, "filter-keys");
      case ValueStep.Like _ -> recorder.kernel(stats, "filter-symbols");
    }
  }
}
