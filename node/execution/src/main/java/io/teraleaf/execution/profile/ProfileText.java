package io.teraleaf.execution.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A profile as lines, each operator above its inputs. */
public final class ProfileText {
  private ProfileText() {}

  public static List<String> lines(StatementProfile profile) {
    List<String> lines = new ArrayList<>();
    append(profile, profile.root(), "", lines);
    return lines;
  }

  private static void append(
      StatementProfile profile, OperatorProfile operator, String indent, List<String> lines) {
    StringJoiner facts = new StringJoiner(" ", " [", "]");
    facts.add("rows=" + operator.rows());
    facts.add("time=" + millis(operator.nanos()));
    operator.counters().forEach((counter, amount) -> facts.add(counter + "=" + amount));
    operator.labels().forEach((label, values) -> facts.add(label + "=" + String.join(",", values)));
    profile.estimatedRows().apply(operator).ifPresent(rows -> facts.add("est_rows=" + rows));
    if (operator.peakBytes() > 0) {
      facts.add("memory_bytes=" + operator.peakBytes());
    }
    operator
        .shares()
        .skew()
        .ifPresent(skew -> facts.add(String.format(Locale.ROOT, "skew=%.2f", skew)));
    if (lines.isEmpty()) {
      facts.add("elapsed=" + millis(profile.elapsedNanos()));
    }
    lines.add(indent + (operator.name() + " " + operator.detail()).strip() + facts);
    operator.inputs().forEach(input -> append(profile, input, indent + "  ", lines));
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.3fms", nanos / 1e6);
  }
}
