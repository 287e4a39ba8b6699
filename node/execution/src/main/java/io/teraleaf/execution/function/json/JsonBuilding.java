package io.teraleaf.execution.function.json;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.JsonScalars;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonContainer;
import io.teraleaf.core.json.JsonStrings;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.cast.JsonCasts;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The functions that make a document out of values or other documents. */
public final class JsonBuilding {
  private interface Merger {
    void merge(Json left, Json right, ByteWriter out);
  }

  private JsonBuilding() {}

  public static void declare(FunctionTable table) {
    JsonArguments.converting(table.define("json_array"), _ -> false, _ -> true)
        .about("[value, ...]", "An array of the values; NULL becomes null")
        .optional(ANY)
        .andMore()
        .seesNulls()
        .returns(SqlType.JSON)
        .as(JsonBuilding::array);
    JsonArguments.converting(table.define("json_object"), _ -> false, i -> i % 2 == 1)
        .about(
            "[key, value, ...]", "An object of the pairs; of two with one key, the later is kept")
        .optional(ANY)
        .andMore()
        .seesNulls()
        .returns(arguments -> {
          if (arguments.size() % 2 != 0) {
            throw JsonArguments.wrongCount("json_object");
          }
          return SqlType.JSON;
        })
        .as(JsonBuilding::object);
    table.define("$json_members").takes(ANY).returns(JsonScalars.TEXT).as(JsonBuilding::members);
    table.define("$json_joined").takes(ANY).returns(SqlType.JSON).as(JsonBuilding::joined);
    table
        .define("json_quote")
        .about("s", "The text of the JSON string that holds `s`")
        .takes(STRING)
        .aligns(arguments -> List.of(asText(arguments.getFirst())))
        .returns(JsonScalars.TEXT)
        .as(in ->
            JsonArguments.build(
                in,
                (row, out) -> {
                  quote(in.strings(0), row, out);
                  return true;
                }));
    JsonArguments.converting(
            table.define("json_merge_preserve", "json_merge"), _ -> true, _ -> false)
        .about("doc, doc, ...", "Joins objects by their keys, and all else into arrays")
        .takes(ANY, ANY)
        .andMore()
        .as(in -> merge(in, JsonBuilding::preserve));
    JsonArguments.converting(table.define("json_merge_patch"), _ -> true, _ -> false)
        .about(
            "doc, patch, ...",
            "Applies each patch as in RFC 7396: its members replace others, and a null removes one")
        .takes(ANY, ANY)
        .andMore()
        .as(in -> merge(in, JsonBuilding::patch));
  }

  /** The text between the brackets of an array or object, which an aggregate can join with more. */
  private static ColumnVector members(Arguments in) {
    BytesVector documents = in.strings(0);
    return JsonArguments.build(
        in,
        (row, out) -> {
          out.writeRaw(documents.data(), documents.starts()[row] + 1, documents.length(row) - 2);
          return true;
        });
  }

  /** The document of such members, joined and in brackets. Parsing it would round its decimals. */
  private static BytesVector joined(Arguments in) {
    return JsonArguments.build(
        in,
        (row, out) -> {
          Json joined = Json.of(in.strings(0), row);
          if (joined.isArray()) {
            joined.writeTo(out);
            return true;
          }
          JsonContainer object = JsonContainer.object(out);
          for (Json.Children members = joined.children(); members.next(); ) {
            object.add(members.key(), members.value());
          }
          object.finish();
          return true;
        });
  }

  private static Expression asText(Expression string) {
    return Coercions.result(string, JsonScalars.TEXT);
  }

  private static void quote(BytesVector text, int row, ByteWriter out) {
    JsonStrings.quote(out, text.data(), text.starts()[row], text.ends()[row]);
  }

  private static BytesVector array(Arguments in) {
    return JsonArguments.build(
        in,
        (row, out) -> {
          JsonContainer array = JsonContainer.array(out);
          for (int i = 0; i < in.count(); i++) {
            array.add(JsonArguments.valueAt(in, i, row));
          }
          array.finish();
          return true;
        });
  }

  private static BytesVector object(Arguments in) {
    ByteWriter key = new ByteWriter();
    return JsonArguments.build(
        in,
        (row, out) -> {
          JsonContainer object = JsonContainer.object(out);
          for (int i = 0; i < in.count(); i += 2) {
            object.add(
                key(in.type(i), in.strings(i), row, key), JsonArguments.valueAt(in, i + 1, row));
          }
          object.finish();
          return true;
        });
  }

  /** A row of text as the key of a member, which lasts until {@code buffer} is used again. */
  public static Json key(SqlType type, BytesVector keys, int row, ByteWriter buffer) {
    if (keys.isNull(row)) {
      throw new SqlException(
          ErrorCode.JSON_NULL_KEY, "JSON documents may not contain NULL member names.");
    }
    if (type.hasBinaryText()) {
      throw JsonCasts.ofBytes();
    }
    buffer.truncate(0);
    quote(keys, row, buffer);
    return Json.of(buffer);
  }

  private static BytesVector merge(Arguments in, Merger merger) {
    return JsonArguments.build(
        in,
        (row, out) -> {
          Json merged = JsonArguments.at(in, 0, row);
          for (int i = 1; i < in.count(); i++) {
            ByteWriter next = new ByteWriter(merged.length());
            merger.merge(merged, JsonArguments.at(in, i, row), next);
            merged = Json.of(next);
          }
          merged.writeTo(out);
          return true;
        });
  }

  private static void preserve(Json left, Json right, ByteWriter out) {
    if (!left.isObject() || !right.isObject()) {
      JsonContainer array = JsonContainer.array(out);
      JsonEditing.forEachElement(left, array::add);
      JsonEditing.forEachElement(right, array::add);
      array.finish();
      return;
    }
    Map<Json, Json> rest = membersOf(left);
    JsonContainer object = JsonContainer.object(out);
    for (Json.Children members = right.children(); members.next(); ) {
      Json old = rest.remove(members.key());
      object.next(members.key());
      if (old == null) {
        members.value().writeTo(out);
      } else {
        preserve(old, members.value(), out);
      }
    }
    rest.forEach(object::add);
    object.finish();
  }

  private static void patch(Json target, Json patch, ByteWriter out) {
    if (!patch.isObject()) {
      patch.writeTo(out);
      return;
    }
    Map<Json, Json> rest = membersOf(target);
    JsonContainer object = JsonContainer.object(out);
    for (Json.Children members = patch.children(); members.next(); ) {
      Json old = rest.remove(members.key());
      if (members.value().kind() != Json.Kind.NULL) {
        object.next(members.key());
        patch(old == null ? Json.NULL : old, members.value(), out);
      }
    }
    rest.forEach(object::add);
    object.finish();
  }

  private static Map<Json, Json> membersOf(Json value) {
    Map<Json, Json> members = new TreeMap<>(JsonStrings::compareKeys);
    for (Json.Children children = value.children(); value.isObject() && children.next(); ) {
      members.put(children.key(), children.value());
    }
    return members;
  }
}
