package io.teraleaf.execution.function.json;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.JsonScalars;
import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonPath;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Readings;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.JsonCoercions;
import java.util.List;

/** JSON_VALUE. It converts as a write does, and gives NULL where that would fail. */
public final class JsonValue {
  private static final SqlType DEFAULT_TYPE = CommonTypes.string(512, Collation.UTF8MB4_BIN);

  private JsonValue() {}

  public static void declare(FunctionTable table) {
    table
        .define("json_value")
        .about(
            "doc, path [RETURNING type]",
            "The value at the path, by default as text of up to 512 characters; NULL for null, and for what does not fit the type")
        .takes(ANY, STRING)
        .optional(ANY)
        .rewrites(arguments ->
            new Call(
                JsonCoercions.TYPED,
                List.of(
                    JsonArguments.document(arguments.getFirst(), "json_value", 1),
                    arguments.get(1)),
                arguments.size() == 2 ? DEFAULT_TYPE : sized(arguments.getLast().type()),
                true));
    table.define(JsonCoercions.TYPED).takes(ANY, STRING).as(JsonValue::typed);
  }

  /** A string type without a length has taken that of NULL. */
  static SqlType sized(SqlType type) {
    return type.isString() && type.length() == 0
        ? CommonTypes.string(SqlType.LONG_TEXT_BYTES, type.collation())
        : type;
  }

  private static ColumnVector typed(Arguments in) {
    SqlType type = in.resultType();
    var paths = new Readings<>(in.strings(1), JsonPath::parse);
    BytesVector found =
        JsonArguments.build(
            in,
            (row, out) -> {
              List<Json> matches = paths.at(row).findAll(JsonArguments.at(in, 0, row));
              if (matches.size() != 1
                  || (matches.getFirst().kind() == Json.Kind.NULL && !type.isJson())) {
                return false;
              }
              matches.getFirst().writeTo(out);
              return true;
            });
    Bindings bindings = in.workspace().context().bindings();
    Assignment assignment =
        new Assignment(
            ColumnSchema.of("json_value", type),
            in.workspace().zone(),
            bindings.dateOrder(),
            bindings.statementMicros());
    SqlType from = type.isPlainString() ? JsonScalars.TEXT : SqlType.JSON;
    BytesVector values = type.isPlainString() ? unquoted(found, in) : found;
    try {
      return assignment.apply(from, values);
    } catch (RejectedValue _) {
      return eachOrNull(assignment, from, values, type.layout());
    }
  }

  private static BytesVector unquoted(BytesVector values, Arguments in) {
    ByteWriter text = new ByteWriter();
    return in.mapToStrings((row, out) -> {
      text.truncate(0);
      Json.of(values, row).writeUnquoted(text);
      out.append(text);
    });
  }

  private static ColumnVector eachOrNull(
      Assignment assignment, SqlType from, BytesVector values, Layout layout) {
    VectorBuilder result = new VectorBuilder(layout, values.size());
    for (int row = 0; row < values.size(); row++) {
      try {
        result.appendAll(assignment.apply(from, values.slice(row, 1)));
      } catch (RejectedValue _) {
        result.appendNull();
      }
    }
    return result.build();
  }
}
