package io.teraleaf.execution.function.json;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.JsonParsing;
import io.teraleaf.core.convert.JsonScalars;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonContainer;
import io.teraleaf.core.json.JsonPath;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Readings;
import io.teraleaf.execution.function.call.TextBuilder;
import io.teraleaf.execution.function.cast.JsonCasts;
import io.teraleaf.sql.expression.CommonTypes;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The functions that take parts out of a document, or describe it. */
public final class JsonReading {

  private JsonReading() {}

  public static void declare(FunctionTable table) {
    JsonArguments.ofDocument(table.define("json_extract"))
        .about(
            "doc, path, ...",
            "The value at the path; an array of all matches if there could be several. Also `column->'path'`")
        .takes(ANY, ANY)
        .andMore()
        .as(JsonReading::extract);
    table
        .define("json_unquote")
        .about(
            "json",
            "A string's characters, and the text of anything else. `column->>'path'` extracts and unquotes")
        .takes(STRING)
        .returns(JsonScalars.TEXT)
        .as(JsonReading::unquote);

    table
        .define("json_valid")
        .about("x", "Whether `x` is JSON, or text that spells JSON")
        .takes(ANY)
        .returns(SqlType.BOOLEAN)
        .as(JsonReading::valid);
    JsonArguments.ofDocument(table.define("json_type"))
        .about(
            "json",
            "`OBJECT`, `ARRAY`, `STRING`, `INTEGER`, `UNSIGNED INTEGER`, `DOUBLE`, `BOOLEAN` or `NULL`")
        .takes(ANY)
        .returns(CommonTypes.string(16, Collation.UTF8MB4_BIN))
        .as(in ->
            in.mapToStrings((row, out) -> out.appendAscii(typeName(JsonArguments.at(in, 0, row)))));
    JsonArguments.ofDocument(table.define("json_length"))
        .about("doc[, path]", "The number of elements or members; 1 for a scalar")
        .takes(ANY)
        .optional(ANY)
        .returns(SqlType.BIGINT)
        .as(JsonReading::length);
    JsonArguments.ofDocument(table.define("json_depth"))
        .about("doc", "The levels of a document; 1 for a scalar or an empty container")
        .takes(ANY)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> depth(JsonArguments.at(in, 0, row))));
    JsonArguments.ofDocument(table.define("json_keys"))
        .about("doc[, path]", "An object's keys as an array")
        .takes(ANY)
        .optional(ANY)
        .as(JsonReading::keys);
    JsonArguments.ofDocument(table.define("json_pretty"))
        .about("json", "The text with a line for each value, indented")
        .takes(ANY)
        .returns(JsonScalars.TEXT)
        .as(in ->
            in.mapToStrings((row, out) -> appendPretty(JsonArguments.at(in, 0, row), 0, out)));
  }

  private static BytesVector extract(Arguments in) {
    List<Readings<JsonPath>> paths = JsonArguments.paths(in, 1, 1, JsonPath::parse);
    return JsonArguments.build(
        in,
        (row, out) -> {
          Json document = JsonArguments.at(in, 0, row);
          JsonPath first = paths.getFirst().at(row);
          if (paths.size() == 1 && first.isSingle()) {
            Json found = first.find(document);
            if (found != null) {
              found.writeTo(out);
            }
            return found != null;
          }
          JsonContainer matches = JsonContainer.array(out);
          for (Readings<JsonPath> path : paths) {
            for (Json found : path.at(row).findAll(document)) {
              if (out.size() <= TextBuilder.MAX_STRING_BYTES) {
                matches.add(found);
              }
            }
          }
          matches.finish();
          return out.size() > "[]".length();
        });
  }

  private static BytesVector unquote(Arguments in) {
    BytesVector text = in.strings(0);
    ByteWriter normal = new ByteWriter();
    ByteWriter characters = new ByteWriter();
    return in.mapToStrings((row, out) -> {
      int from = text.starts()[row];
      int to = text.ends()[row];
      if (to - from < 2 || text.data()[from] != '"' || text.data()[to - 1] != '"') {
        out.append(text, row);
        return;
      }
      characters.truncate(0);
      if (in.type(0).isJson()) {
        Json.of(text, row).writeUnquoted(characters);
      } else {
        normal.truncate(0);
        try {
          JsonParsing.normalize(text.data(), from, to, normal);
        } catch (JsonParsing.Malformed malformed) {
          throw JsonCasts.invalidText("json_unquote", 1, malformed);
        }
        Json.of(normal).writeUnquoted(characters);
      }
      out.append(characters);
    });
  }

  private static LongVector valid(Arguments in) {
    if (in.type(0).isJson()
        || in.type(0).hasBinaryText()
        || !(in.vector(0) instanceof BytesVector text)) {
      return in.repeat(in.type(0).isJson() ? 1 : 0);
    }
    ByteWriter unused = new ByteWriter();
    return in.mapToLongs(row -> {
      unused.truncate(0);
      try {
        JsonParsing.normalize(text.data(), text.starts()[row], text.ends()[row], unused);
        return 1;
      } catch (JsonParsing.Malformed _) {
        return 0;
      }
    });
  }

  private static String typeName(Json value) {
    if (value.kind() != Json.Kind.NUMBER) {
      return value.kind().name();
    }
    String text = value.toString();
    if (text.contains(".") || text.contains("e")) {
      return "DOUBLE";
    }
    return new BigInteger(text).bitLength() < Long.SIZE ? "INTEGER" : "UNSIGNED INTEGER";
  }

  private static LongVector length(Arguments in) {
    IntFunction<@Nullable Json> parts = JsonArguments.parts(in, 1);
    return in.mapToLongs(row -> {
      Json part = parts.apply(row);
      if (part == null) {
        return in.nullAt(row);
      }
      return part.isContainer() ? part.size() : 1;
    });
  }

  private static int depth(Json value) {
    int deepest = 0;
    for (Json.Children children = value.children(); children.next(); ) {
      deepest = Math.max(deepest, depth(children.value()));
    }
    return deepest + 1;
  }

  private static BytesVector keys(Arguments in) {
    IntFunction<@Nullable Json> parts = JsonArguments.parts(in, 1);
    return JsonArguments.build(
        in,
        (row, out) -> {
          Json part = parts.apply(row);
          if (part == null || !part.isObject()) {
            return false;
          }
          JsonContainer keys = JsonContainer.array(out);
          for (Json.Children members = part.children(); members.next(); ) {
            keys.add(members.key());
          }
          keys.finish();
          return true;
        });
  }

  private static void appendPretty(Json value, int level, TextBuilder out) {
    byte[] data = value.data();
    if (!value.children().next()) {
      out.append(data, value.from(), value.to());
      return;
    }
    out.append(data[value.from()]);
    String separator = "\n";
    for (Json.Children children = value.children(); children.next(); separator = ",\n") {
      out.appendAscii(separator + "  ".repeat(level + 1));
      out.append(data, children.start(), children.value().from());
      appendPretty(children.value(), level + 1, out);
    }
    out.appendAscii("\n" + "  ".repeat(level));
    out.append(data[value.to() - 1]);
  }
}
