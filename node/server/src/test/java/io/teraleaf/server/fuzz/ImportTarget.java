package io.teraleaf.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.plan.BadValue;
import io.teraleaf.client.plan.FilePlan;
import io.teraleaf.client.plan.TablePlan;
import io.teraleaf.client.plan.Targets;
import io.teraleaf.client.plan.ValueOptions;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.source.ReadOptions;
import io.teraleaf.client.source.Row;
import io.teraleaf.client.source.RowSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** A file of any format for {@code teraleaf import}: all that is done before a row is sent. */
final class ImportTarget implements Target {
  private final Path path;

  ImportTarget() {
    try {
      path = Files.createTempFile("teraleaf-fuzz", null);
      path.toFile().deleteOnExit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean read(byte[] input) throws IOException {
    Files.write(path, input);
    try (DataFile file = new DataFile(path, new ReadOptions(), _ -> false)) {
      Targets none = new Targets(List.of(), new ValueOptions());
      return convert(
          TablePlan.of("t", List.of(file), none, false, (_, _) -> {}).files().getFirst());
    } catch (Refusal _) {
      return false;
    }
  }

  /** A file that could be read once must not fail the second time. */
  private static boolean convert(FilePlan plan) throws IOException {
    boolean whole = true;
    try (RowSource rows = plan.file().open()) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        try {
          plan.convert(row, new byte[plan.converters().size()][]);
        } catch (BadValue _) {
          whole = false;
        }
      }
    }
    return whole;
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    String csv =
        """
        id,code,price,day,at,ok,note
        1,007,"1,234.50",2026-01-31,2026-01-31T12:00:00.5Z,true,"é ""a""
        b"
        -2,010,1e3,2026-02-01,2026-02-01T00:00:00+02:00,false,NA
        """;
    String german =
        "Bericht\r\n\r\nTag;Preis;Zeit\r\n31.01.2026;1.234,5;12:30\r\n01.02.2026;7,25;1:05\r\n";
    String json =
        """
        {"id":1,"price":2.5e1,"tags":["a",{"b":null}],"at":"2026-01-31 12:00:00"}
        {"id":18446744073709551616,"ok":true,"note":"\\u00e9\\n"}
        """;
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(csv.getBytes(UTF_8));
    }
    List<byte[]> seeds = new ArrayList<>(Target.stored("import/seeds").values());
    Collections.addAll(
        seeds,
        csv.getBytes(UTF_8),
        csv.getBytes(StandardCharsets.UTF_16),
        german.getBytes(StandardCharsets.ISO_8859_1),
        "day\tat\tbytes\n31 Jan 2026\t1/31/2026 1:02 PM\t\\x00ff\n".getBytes(UTF_8),
        json.getBytes(UTF_8),
        packed.toByteArray());
    return seeds;
  }

  @Override
  public int repeatableRuns() {
    return 300;
  }
}
