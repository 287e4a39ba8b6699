package io.teraleaf.operator.run;

import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A session whose every statement goes to one function. */
public record FakeSession(Function<String, List<Row>> server) implements Session {
  /** From labels and values in turn. */
  public static Row row(Object... cells) {
    Map<String, String> values = new HashMap<>();
    for (int cell = 0; cell < cells.length; cell += 2) {
      if (cells[cell + 1] != null) {
        values.put(cells[cell].toString(), cells[cell + 1].toString());
      }
    }
    return new Row(values);
  }

  @Override
  public List<Row> query(String sql) {
    return server.apply(sql);
  }

  @Override
  public void execute(String sql) {
    var _ = server.apply(sql);
  }

  @Override
  public void close() {}
}
