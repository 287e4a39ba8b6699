package io.teraleaf.client.load;

import io.teraleaf.client.plan.FilePlan;
import io.teraleaf.client.plan.TablePlan;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What an import did, held back until it is certain. Notes go to standard error. */
final class Summary {
  private record Line(PrintWriter stream, String text) {}

  private final String database;
  private final PrintWriter out;
  private final PrintWriter errors;
  private final List<Line> lines = new ArrayList<>();

  Summary(String database, PrintWriter out, PrintWriter errors) {
    this.database = database;
    this.out = out;
    this.errors = errors;
  }

  void planned(TablePlan table) {
    if (table.isNew()) {
      lines.add(new Line(out, table.definition() + ";"));
    }
    for (FilePlan plan : table.files()) {
      String text = "%s: %s for %s".formatted(plan.file().name(), rows(plan.rows()), nameOf(table));
      lines.add(new Line(errors, text));
      plan.notes().forEach(this::note);
    }
  }

  void created(TablePlan table) {
    if (table.isNew()) {
      String columns =
          table.columns().stream()
              .map(column -> column.name() + " " + column.type())
              .collect(Collectors.joining(", "));
      lines.add(new Line(out, "Created %s (%s)".formatted(nameOf(table), columns)));
    }
  }

  void loaded(TablePlan table, FilePlan plan, long rows, Rejects rejects) {
    int bad = rejects.countOf(plan.file());
    String text = "%s: added %s to %s".formatted(plan.file().name(), rows(rows), nameOf(table));
    lines.add(
        new Line(
            out,
            bad == 0 ? text : "%s; set %s aside in %s".formatted(text, rows(bad), rejects.file())));
    plan.notes().forEach(this::note);
    plan.converters().forEach(converter -> converter.report(this::note));
  }

  private void note(String text) {
    lines.add(new Line(errors, "  Note: " + text));
  }

  private String nameOf(TablePlan table) {
    return database + "." + table.name();
  }

  private static String rows(long count) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows");
  }

  void print() {
    for (Line line : lines) {
      line.stream().println(line.text());
      line.stream().flush();
    }
  }
}
