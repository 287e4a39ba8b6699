package io.teraleaf.execution.function.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.JsonScalars;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonContainer;
import io.teraleaf.core.json.JsonStrings;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.JsonCoercions;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a key on an array holds for a row: a JSON array with the text of each distinct element, as
 * converted to the key's type. It is NULL if there is no element.
 */
public final class JsonElements {
  private JsonElements() {}

  public static void declare(FunctionTable table) {
    table
        .define(JsonCoercions.ELEMENTS)
        .takes(Accepts.ANY, Accepts.ANY)
        .seesNulls()
        .aligns(arguments ->
            List.of(
                JsonArguments.document(arguments.getFirst(), "cast_as_array", 1),
                arguments.getLast()))
        .returns(JsonScalars.TEXT)
        .as(JsonElements::list);
  }

  private static BytesVector list(Arguments in) {
    SqlType type = JsonValue.sized(in.type(1));
    Assignment assignment =
        new Assignment(ColumnSchema.of("element", type), ZoneOffset.UTC, DateOrder.NONE, 0);
    ByteWriter array = new ByteWriter();
    return in.mapToStrings((row, out) -> {
      Set<String> texts = new TreeSet<>();
      if (!in.vector(0).isNull(row)) {
        for (Json element : elementsOf(Json.of(in.strings(0), row))) {
          texts.add(ValueText.of(type, assignment.apply(JsonScalars.TEXT, scalar(element))));
        }
      }
      if (texts.isEmpty()) {
        in.nullAt(row);
        return;
      }
      array.truncate(0);
      JsonContainer container = JsonContainer.array(array);
      for (String text : texts) {
        byte[] bytes = text.getBytes(UTF_8);
        container.next();
        JsonStrings.quote(array, bytes, 0, bytes.length);
      }
      container.finish();
      out.append(array);
    });
  }

  /** A scalar counts as an array of one. */
  private static List<Json> elementsOf(Json document) {
    if (!document.isArray()) {
      return List.of(document);
    }
    List<Json> elements = new ArrayList<>();
    for (Json.Children each = document.children(); each.next(); ) {
      elements.add(each.value());
    }
    return elements;
  }

  private static Value scalar(Json element) {
    if (element.isContainer() || element.kind() == Json.Kind.NULL) {
      throw new SqlException(
          ErrorCode.BAD_ARRAY_ELEMENT, "Invalid JSON value for CAST for functional index");
    }
    ByteWriter text = new ByteWriter();
    element.writeUnquoted(text);
    return Value.of(text.toByteArray());
  }
}
