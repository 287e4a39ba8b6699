package io.teraleaf.client.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Public data sets in {@code ../shared/data}, beside the checkout. */
class PublicDataTest {
  @Test
  void csvSpectrumGivesItsExpectedRows() throws IOException {
    Path spectrum = dataSet("csv-spectrum");
    try (Stream<Path> listing = Files.list(spectrum.resolve("csvs"))) {
      List<Path> files = listing.toList();
      assertThat(files).isNotEmpty();
      for (Path csv : files) {
        Path json = spectrum.resolve("json").resolve(Names.ofFile(csv) + ".json");
        assertThat(Imported.of(List.of(csv), List.of()).rows())
            .as("%s", csv)
            .isEqualTo(rowsOf(json));
      }
    }
  }

  @Test
  void weatherOfNycFlightsNeedsNoFlags() {
    Imported weather =
        Imported.of(List.of(dataSet("nycflights13").resolve("weather.csv")), List.of());
    assertThat(weather.columns())
        .containsOnlyOnce("text")
        .contains("temp DECIMAL(18,2)", "pressure DOUBLE", "time_hour DATETIME");
    assertThat(weather.bad()).isEmpty();
    assertThat(weather.rows())
        .hasSize(26_115)
        .startsWith(
            "EWR|2013|1|1|1|39.02|26.06|59.37|270|10.357019999999999|~|0|1012|10|2013-01-01 06:00:00");
  }

  private static Path dataSet(String name) {
    Path folder = Path.of("../../shared/data", name).toAbsolutePath().normalize();
    assumeTrue(Files.isDirectory(folder), "This test needs " + folder);
    return folder;
  }

  private static List<String> rowsOf(Path json) throws IOException {
    List<String> rows = new ArrayList<>();
    List<String> values = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(json.toFile())) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue()) {
          values.add(parser.getText());
        } else if (token == JsonToken.END_OBJECT) {
          rows.add(String.join("|", values));
          values.clear();
        }
      }
    }
    return rows;
  }
}
