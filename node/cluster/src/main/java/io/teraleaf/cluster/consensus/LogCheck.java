package io.teraleaf.cluster.consensus;

import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;

/** Reads Ratis's log without changing it, to tell a torn last write from damage. */
final class LogCheck {
  private long last;
  private boolean hasGap;

  private LogCheck(long snapshotIndex) {
    last = snapshotIndex;
  }

  /** Fails unless the files lead from the snapshot to at least the entry {@code required}. */
  static void run(Path folder, List<Path> files, long snapshotIndex, long required) {
    List<LogSegmentPath> segments =
        files.stream()
            .map(LogSegmentPath::matchLogSegment)
            .filter(Objects::nonNull)
            .sorted(Comparator.comparing(LogSegmentPath::getStartEnd))
            .toList();
    LogCheck check = new LogCheck(snapshotIndex);
    for (LogSegmentPath segment : segments) {
      try {
        check.read(segment);
      } catch (IOException | IllegalStateException e) {
        if (check.last < required || !segment.getPath().toString().contains("log_inprogress")) {
          throw SqlException.corruptFile(
              segment.getPath(), "an entry is unreadable (" + e.getMessage() + ")");
        }
      }
      if (check.hasGap) {
        throw SqlException.corruptFile(
            segment.getPath(),
            "the log file or snapshot before it, with entry %d, is missing or cut short"
                .formatted(check.last + 1));
      }
    }
    if (check.last < required) {
      throw SqlException.corruptFile(
          segments.isEmpty() ? folder : segments.getLast().getPath(),
          "the log should reach entry %d, and ends at %d".formatted(required, check.last));
    }
  }

  private void read(LogSegmentPath segment) throws IOException {
    LogSegment.readSegmentFile(
        segment.getPath().toFile(),
        segment.getStartEnd(),
        RatisSettings.MAX_ENTRY,
        RaftServerConfigKeys.Log.CorruptionPolicy.EXCEPTION,
        null,
        entry -> {
          hasGap |= entry.getIndex() > last + 1;
          if (entry.getIndex() == last + 1) {
            last++;
          }
        });
  }
}
