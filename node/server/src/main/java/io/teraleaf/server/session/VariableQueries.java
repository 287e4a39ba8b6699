package io.teraleaf.server.session;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.ProgramStatement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queries that leave values in variables. */
final class VariableQueries {
  private final SessionState state;
  private final DataStatements data;

  VariableQueries(SessionState state, DataStatements data) {
    this.state = state;
    this.data = data;
  }

  /** Fails, with the first row assigned, if there is a second. */
  Completion selectInto(ProgramStatement.SelectInto into, Request request) {
    Query query = into.select().query();
    List<List<Literal>> rows = new ArrayList<>(2);
    data.timed(
        into.select(),
        () ->
            rows.addAll(
                data.read(
                    query,
                    request,
                    false,
                    stream -> firstTwo(new Cursor(stream, query.root().types())))));
    if (rows.isEmpty()) {
      request.warnings().warn(ErrorCode.NO_DATA, Cursor.NO_DATA);
      return Completion.NONE;
    }
    for (int column = 0; column < into.targets().size(); column++) {
      state.assign(into.targets().get(column), rows.getFirst().get(column), request.warnings());
    }
    if (rows.size() > 1) {
      throw new SqlException(ErrorCode.TOO_MANY_ROWS, "Result consisted of more than one row");
    }
    return new Completion(1, "");
  }

  private static List<List<Literal>> firstTwo(Cursor rows) {
    List<Literal> first = rows.next();
    if (first == null) {
      return List.of();
    }
    List<Literal> second = rows.next();
    return second == null ? List.of(first) : List.of(first, second);
  }

  void selectAssigning(ProgramStatement.SelectAssigning assigning, Request request) {
    List<Value> last = new ArrayList<>();
    data.select(assigning.select(), request, false, rows -> keepingLast(rows, last));
    if (!last.isEmpty()) {
      List<Literal> values = DataStatements.typed(last, assigning.select().query().root().types());
      assigning
          .targets()
          .forEach(
              (column, variable) -> state.assign(variable, values.get(column), request.warnings()));
    }
  }

  private static BatchStream keepingLast(BatchStream rows, List<Value> last) {
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        Batch batch = rows.next();
        if (batch != null && batch.size() > 0) {
          last.clear();
          last.addAll(batch.row(batch.size() - 1));
        }
        return batch;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
