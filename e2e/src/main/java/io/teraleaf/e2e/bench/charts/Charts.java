package io.teraleaf.e2e.bench.charts;

import static java.util.Objects.requireNonNull;

import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.node.Checkout;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.BitmapEncoder.BitmapFormat;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.ChartEncoder;
import org.knowm.xchart.HorizontalBarChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler.LegendLayout;
import org.knowm.xchart.style.Styler.LegendPosition;
import org.knowm.xchart.style.markers.SeriesMarkers;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The page of results is the only source of its charts, so the two cannot disagree. */
@Command(name = "charts", description = "Draws docs/charts from the tables of docs/performance.md.")
public final class Charts implements Callable<Integer> {
  private static final Pattern PEER = Pattern.compile("DuckDB|MySQL|PostgreSQL");
  private static final Pattern LEADING_NUMBER = Pattern.compile("[0-9]+(\\.[0-9]+)?");
  private static final Color[] COLORS = {
    new Color(0x1b7f5c), new Color(0xe0a030), new Color(0x4477aa), new Color(0xaa3377), Color.GRAY
  };
  private static final int WIDTH = 1000;

  private final Path docs = Checkout.root().resolve("docs");

  @Option(names = "--soak", paramLabel = "FILE", description = "Also draw this soak.csv.")
  @Nullable Path soakSamples;

  @Override
  public Integer call() throws IOException {
    List<String> page = Files.readAllLines(docs.resolve("performance.md"));
    ChartEncoder.saveChart(peers(page), file("peers.png"), "png");
    ChartEncoder.saveChart(tpch(page), file("tpch.png"), "png");
    if (soakSamples != null) {
      List<XYChart> charts = soak(Files.readAllLines(soakSamples));
      BitmapEncoder.saveBitmap(charts, 2, 2, file("soak.png"), BitmapFormat.PNG);
    }
    return 0;
  }

  private String file(String name) {
    return docs.resolve("charts").resolve(name).toString();
  }

  private static HorizontalBarChart peers(List<String> page) {
    List<String> names = new ArrayList<>();
    List<Double> logarithms = new ArrayList<>();
    for (Map<String, String> row : Tables.rowsWith("Beside", page)) {
      Matcher peer = PEER.matcher(cell(row, "Beside"));
      if (peer.lookingAt() && cell(row, "Measured").contains("x")) {
        double ratio = number(row, "Measured");
        boolean ofRates =
            row.containsKey("Rows/s per core") || cell(row, "Teraleaf").endsWith("/s");
        double times = ofRates ? ratio : 1 / ratio;
        names.add(
            "%s: %sx %s"
                .formatted(
                    cell(row, "Work").replace("`", ""), Figures.threeDigits(times), peer.group()));
        logarithms.add(Math.log10(times));
      }
    }
    HorizontalBarChart chart = new HorizontalBarChart(WIDTH, 100 + 28 * names.size());
    chart.setTitle("Times the peer's speed, on a logarithmic scale");
    style(chart.getStyler()).setLegendVisible(false);
    chart.getStyler().setXAxisTickMarkSpacingHint(150).setXAxisMaxLabelCount(names.size());
    chart
        .getStyler()
        .setXAxisTickLabelsFormattingFunction(power -> Figures.threeDigits(Math.pow(10, power)));
    chart.addSeries("Teraleaf", logarithms, names);
    return chart;
  }

  private static CategoryChart tpch(List<String> page) {
    List<Map<String, String>> rows = Tables.rowsWith("Query", page);
    List<String> names = rows.stream().map(row -> cell(row, "Query")).toList();
    CategoryChart chart = new CategoryChart(WIDTH, 380);
    chart.setTitle("TPC-H at scale 1, in milliseconds");
    style(chart.getStyler());
    chart.getStyler().setXAxisTickMarkSpacingHint(1);
    for (String column : List.of("One process", "DuckDB", "Two leaves")) {
      chart.addSeries(column, names, rows.stream().map(row -> number(row, column)).toList());
    }
    return chart;
  }

  private static List<XYChart> soak(List<String> csv) {
    Map<String, List<String[]>> series =
        csv.stream()
            .skip(1)
            .map(line -> line.split(",", -1))
            .collect(Collectors.groupingBy(cells -> cells[1]));
    return List.of(
        overTime(series, "live heap", "Live heap, MB", 1e6),
        overTime(series, "resident memory", "Resident memory, MB", 1e6),
        overTime(series, "files on disk", "Files on disk", 1),
        overTime(series, "bytes on disk", "Disk, MB", 1e6));
  }

  /** Only nodes that are never killed can show a leak. */
  private static XYChart overTime(
      Map<String, List<String[]>> series, String measure, String title, double unit) {
    XYChart chart = new XYChart(WIDTH / 2, 300);
    chart.setTitle(title);
    chart.setXAxisTitle("Minutes");
    style(chart.getStyler());
    chart.getStyler().setYAxisMin(0.0);
    for (String node : List.of("leaf1", "aggregator1")) {
      List<String[]> samples = requireNonNull(series.get(node + " " + measure), measure);
      chart
          .addSeries(
              node,
              samples.stream().map(cells -> Double.parseDouble(cells[0])).toList(),
              samples.stream().map(cells -> Double.parseDouble(cells[2]) / unit).toList())
          .setMarker(SeriesMarkers.NONE);
    }
    return chart;
  }

  private static AxesChartStyler style(AxesChartStyler styler) {
    styler.setChartBackgroundColor(Color.WHITE);
    styler.setSeriesColors(COLORS);
    styler.setPlotBorderVisible(false);
    styler.setLegendPosition(LegendPosition.OutsideS);
    styler.setLegendLayout(LegendLayout.Horizontal);
    styler.setLegendBorderColor(Color.WHITE);
    styler.setPlotGridLinesColor(new Color(0xe4e4e4));
    return styler;
  }

  private static String cell(Map<String, String> row, String column) {
    return requireNonNull(row.get(column), () -> "No column " + column + " in " + row);
  }

  private static double number(Map<String, String> row, String column) {
    Matcher number = LEADING_NUMBER.matcher(cell(row, column));
    if (!number.lookingAt()) {
      throw new IllegalArgumentException("No number under " + column + " in " + row);
    }
    return Double.parseDouble(number.group());
  }
}
