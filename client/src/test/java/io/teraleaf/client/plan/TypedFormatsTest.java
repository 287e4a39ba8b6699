package io.teraleaf.client.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** JSON Lines, and Parquet files that Apache Arrow wrote. */
class TypedFormatsTest extends FilesTestBase {
  @Test
  void jsonKeepsItsOwnTypes() {
    Imported file =
        read(
            """
            {"id": 1, "zip": "12", "at": "2024-01-05T09:30:00Z", "tags": [1.10, {"a": "]"}], "x": NaN}

            {"ID": 2, "zip": "NA", "tags": "say \\"hi\\"", "x": 1.234, "ok": true}
            {"id": null, "zip": ""}
            """);
    assertThat(file.columns())
        .isEqualTo("id BIGINT, zip text, at DATETIME, tags JSON, x DECIMAL(18,3), ok BOOLEAN");
    assertThat(file.rows())
        .containsExactly(
            "1|12|2024-01-05 09:30:00|[1.10, {\"a\": \"]\"}]|~|~",
            "2|NA|~|\"say \\\"hi\\\"\"|1.234|1",
            "~||~|~|~|~");
  }

  @Test
  void badJsonLineSpoilsNoOther() {
    Imported file =
        read(
            """
            {"a": "1"}
            {"b": 2
            {"a": 1, "a": 2}
            [1]
            {"a": "x"} {"a": "y"}
            {"a": "\\ud800"}
            {"a": %s}
            {"a": "z"}
            """
                .formatted("[".repeat(5000)));
    assertThat(file.columns()).isEqualTo("a text");
    assertThat(file.rows()).containsExactly("1", "z");
    assertThat(file.bad())
        .map(cause -> cause.charAt(0))
        .containsExactly('2', '3', '4', '5', '6', '7');
  }

  @Test
  void longJsonLineKeepsItsNestedValue() {
    String text = "x".repeat(70_000);
    assertThat(read("{\"a\": \"%s\", \"b\": [\"%s\"]}".formatted(text, text)).rows())
        .containsExactly(text + "|[\"" + text + "\"]");
  }

  @Test
  void parquetKeepsItsOwnTypes() throws IOException {
    Imported file = read(resource("types-snappy.parquet"));
    assertThat(file.columns())
        .isEqualTo(
            "b BOOLEAN, u32 INT UNSIGNED, u64 BIGINT UNSIGNED, f FLOAT, d DOUBLE, dec DECIMAL(10,3),"
                + " s text, bin LONGBLOB, day DATE, t TIME(6), ts DATETIME(6), tz DATETIME(3),"
                + " l JSON, st JSON, m JSON, id text, j JSON");
    assertThat(file.rows())
        .containsExactly(
            "1|4294967295|18446744073709551615|1.1|1.0E-300|-12.345|NA|00ff|0001-01-01|09:30:00"
                + "|1969-12-31 23:59:59.500|2024-01-01 12:00:00|[1,null,3]"
                + "|{\"a\":\"x\",\"b\":[1.5]}|{\"k\":1}|00000000-0000-0000-0000-000000000005|{\"a\":1}",
            "~" + "|~".repeat(16),
            "0|1|1|~|1234.567|1.234|2024-01-01||2024-02-29|01:02:03.456789|2024-03-10 02:30:00"
                + "|1960-01-01 00:00:00.001|[]|{\"a\":null,\"b\":null}|{}|~|\"x\"");
  }

  @Test
  void olderTimestampsInGzippedParquet() throws IOException {
    assertThat(read(gzip(resource("int96-zstd.parquet"))).rows())
        .containsExactly("1969-12-31 23:59:59.500", "~", "2024-03-10 02:30:00");
  }

  @Test
  void unreadableParquetIsRefused() throws IOException {
    byte[] lz4 = resource("lz4.parquet");
    assertRefused(() -> read(lz4), "LZ4");
    assertRefused(() -> read(Arrays.copyOf(lz4, lz4.length - 9)), "Cannot read");
  }

  private byte[] resource(String name) throws IOException {
    try (InputStream bytes = getClass().getResourceAsStream(name)) {
      return bytes.readAllBytes();
    }
  }
}
