package io.teraleaf.execution.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A profile as lines, each operator above its inputs. */
public final class ProfileText {
  private ProfileText() {}

  public static List<String> lines(OperatorProfile profile) {
    List<String> lines = new ArrayList<>();
    append(profile, "", lines);
    return lines;
  }

  private static void append(OperatorProfile operator, String indent, List<String> lines) {
    StringJoiner facts = new StringJoiner(" ", " [", "]");
    facts.add("rows=" + operator.rows());
    facts.add(String.format(Locale.ROOT, "time=%.3fms", operator.nanos() / 1e6));
    operator.counters().forEach((counter, amount) -> facts.add(counter + "=" + amount));
    operator.labels().forEach((label, values) -> facts.add(label + "=" + String.join(",", values)));
    lines.add(indent + (operator.name() + " " + operator.detail()).strip() + facts);
    operator.inputs().forEach(input -> append(input, indent + "  ", lines));
  }
}
