package io.teraleaf.execution.function.json;

import static io.teraleaf.execution.function.call.Accepts.ANY;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonContainer;
import io.teraleaf.core.json.JsonPath;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Readings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The functions that change a document at paths. Each change writes the text around it anew. */
public final class JsonEditing {
  private interface Edit {
    Json apply(Json document, JsonPath path, Json value);
  }

  private JsonEditing() {}

  public static void declare(FunctionTable table) {
    withValues(
        table,
        "json_set",
        "Replaces or adds the value at each path",
        (document, path, value) -> {
          Json old = path.find(document);
          return old == null ? add(document, path, value) : replace(document, old, value::writeTo);
        });
    withValues(
        table,
        "json_insert",
        "Adds the values whose paths name nothing yet",
        (document, path, value) ->
            path.find(document) == null ? add(document, path, value) : document);
    withValues(
        table,
        "json_replace",
        "Replaces the values whose paths name something",
        (document, path, value) -> replace(document, path.find(document), value::writeTo));
    withValues(
        table,
        "json_array_append",
        "Adds each value at the end of an array; anything else becomes an array first",
        (document, path, value) -> insert(document, path.find(document), Integer.MAX_VALUE, value));
    withValues(
        table,
        "json_array_insert",
        "Puts each value at a position of an array, before what is there",
        JsonEditing::insertAt);
    JsonArguments.ofDocument(table.define("json_remove"))
        .about("doc, path, ...", "Removes the value at each path")
        .takes(ANY, ANY)
        .andMore()
        .as(in -> edit(in, false, (document, path, _) -> remove(document, path)));
  }

  private static void withValues(FunctionTable table, String name, String summary, Edit edit) {
    JsonArguments.converting(table.define(name), i -> i == 0, i -> i % 2 == 0)
        .about("doc, path, value, ...", summary)
        .takes(ANY, ANY, ANY)
        .andMore()
        .seesNulls()
        .returns(arguments -> {
          if (arguments.size() % 2 == 0) {
            throw JsonArguments.wrongCount(name);
          }
          return SqlType.JSON;
        })
        .as(in -> edit(in, true, edit));
  }

  private static BytesVector edit(Arguments in, boolean hasValues, Edit edit) {
    int step = hasValues ? 2 : 1;
    List<Readings<JsonPath>> paths = JsonArguments.paths(in, 1, step, JsonArguments::singlePath);
    return JsonArguments.build(
        in,
        (row, out) -> {
          if (in.vector(0).isNull(row)) {
            return false;
          }
          Json document = JsonArguments.at(in, 0, row);
          for (int i = 1; i < in.count(); i += step) {
            if (in.vector(i).isNull(row)) {
              return false;
            }
            Json value = hasValues ? JsonArguments.valueAt(in, i + 1, row) : Json.NULL;
            document = edit.apply(document, paths.get((i - 1) / step).at(row), value);
          }
          document.writeTo(out);
          return true;
        });
  }

  /** The document with something else in the place of one of its parts, if there is that part. */
  private static Json replace(
      Json document, @Nullable Json part, Consumer<ByteWriter> replacement) {
    if (part == null) {
      return document;
    }
    ByteWriter out = new ByteWriter(document.length() + 64);
    out.writeRaw(document.data(), document.from(), part.from() - document.from());
    replacement.accept(out);
    out.writeRaw(document.data(), part.to(), document.to() - part.to());
    return Json.of(out);
  }

  private static Json add(Json document, JsonPath path, Json value) {
    Json parent = path.parent().find(document);
    if (path.legs().getLast() instanceof JsonPath.Cell cell) {
      return insert(document, parent, cell.fromLast() ? 0 : Integer.MAX_VALUE, value);
    }
    if (parent == null || !parent.isObject()) {
      return document;
    }
    return replace(
        document,
        parent,
        out -> {
          JsonContainer object = JsonContainer.object(out);
          for (Json.Children members = parent.children(); members.next(); ) {
            object.add(members.key(), members.value());
          }
          object.add(((JsonPath.Member) path.legs().getLast()).key(), value);
          object.finish();
        });
  }

  private static Json insertAt(Json document, JsonPath path, Json value) {
    if (path.legs().isEmpty() || !(path.legs().getLast() instanceof JsonPath.Cell cell)) {
      throw new SqlException(
          ErrorCode.JSON_PATH_IS_NO_CELL, "A path expression is not a path to a cell in an array.");
    }
    Json parent = path.parent().find(document);
    return parent == null || !parent.isArray()
        ? document
        : insert(document, parent, cell.in(parent.size()), value);
  }

  /** A position outside the array is its nearer end. */
  private static Json insert(Json document, @Nullable Json part, int position, Json value) {
    if (part == null) {
      return document;
    }
    List<Json> elements = new ArrayList<>();
    forEachElement(part, elements::add);
    elements.add(Math.clamp(position, 0, elements.size()), value);
    return replace(
        document,
        part,
        out -> {
          JsonContainer array = JsonContainer.array(out);
          elements.forEach(array::add);
          array.finish();
        });
  }

  /** What is no array counts as an array of itself. */
  static void forEachElement(Json value, Consumer<Json> action) {
    if (!value.isArray()) {
      action.accept(value);
      return;
    }
    for (Json.Children elements = value.children(); elements.next(); ) {
      action.accept(elements.value());
    }
  }

  private static Json remove(Json document, JsonPath path) {
    if (path.legs().isEmpty()) {
      throw new SqlException(
          ErrorCode.JSON_VACUOUS_PATH, "The path expression '$' is not allowed in this context.");
    }
    Json parent = path.parent().find(document);
    Json removed = path.find(document);
    if (parent == null || removed == null) {
      return document;
    }
    if (parent.from() == removed.from()) {
      // The last leg named what is no array as its own first element.
      return path.legs().size() == 1 ? document : remove(document, path.parent());
    }
    for (Json.Children children = parent.children(); children.next(); ) {
      if (children.value().from() == removed.from()) {
        // It takes one of its separators along.
        boolean first = children.start() == parent.from() + 1;
        int from = children.start() - (first ? 0 : Json.SEPARATOR_BYTES);
        int to =
            first
                ? Math.min(children.end() + Json.SEPARATOR_BYTES, parent.to() - 1)
                : children.end();
        return replace(document, new Json(document.data(), from, to), _ -> {});
      }
    }
    return document;
  }
}
