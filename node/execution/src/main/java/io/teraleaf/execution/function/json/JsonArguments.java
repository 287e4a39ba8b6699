package io.teraleaf.execution.function.json;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.JsonScalars;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonOrder;
import io.teraleaf.core.json.JsonPath;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.function.call.Readings;
import io.teraleaf.execution.function.cast.JsonCasts;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.JsonCoercions;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the JSON functions take their arguments and give their results. */
public final class JsonArguments {
  private static final String DOCUMENT = "$json_document";

  /** Arguments of this size in one row are charged before a result is built from them. */
  private static final int LARGE_ROW_BYTES = 1 << 20;

  /** Writes the document of one row. */
  interface DocumentRow {
    /** Gives false for NULL. */
    boolean write(int row, ByteWriter out);
  }

  private JsonArguments() {}

  public static void declare(FunctionTable table) {
    table
        .define(DOCUMENT)
        .takes(STRING, STRING, INTEGER)
        .as(in ->
            JsonCasts.parse(
                in.strings(0), in.type(0), in.strings(1).text(0), (int) in.longAt(2, 0), in));
    table
        .define(JsonCoercions.VALUE)
        .takes(ANY)
        .returns(SqlType.JSON)
        .as(in ->
            build(
                in,
                (row, out) -> {
                  JsonScalars.write(out, in.type(0), in.vector(0), row);
                  return true;
                }));
    table
        .define(JsonCoercions.BOOLEAN)
        .takes(INTEGER)
        .returns(SqlType.JSON)
        .as(in ->
            in.mapToStrings(
                (row, out) -> out.appendAscii(in.longAt(0, row) == 0 ? "false" : "true")));
    table
        .define(JsonCoercions.KEY)
        .takes(ANY)
        .aligns(arguments -> List.of(JsonCoercions.value(arguments.getFirst())))
        .returns(JsonCoercions.KEY_TYPE)
        .as(JsonArguments::keys);
  }

  private static BytesVector keys(Arguments in) {
    ByteWriter key = new ByteWriter();
    return in.mapToStrings((row, out) -> {
      key.truncate(0);
      JsonOrder.writeKey(at(in, 0, row), key);
      out.append(key);
    });
  }

  /**
   * Gives a function its conversions. Arguments at the first positions are read as documents, and
   * those at the second are taken as values.
   */
  static Definition converting(Definition definition, IntPredicate documents, IntPredicate values) {
    return definition.aligns(arguments ->
        IntStream.range(0, arguments.size())
            .mapToObj(i -> {
              Expression argument = arguments.get(i);
              if (documents.test(i)) {
                return document(argument, definition.name(), i + 1);
              }
              return values.test(i) ? JsonCoercions.value(argument) : STRING.convert(argument);
            })
            .toList());
  }

  /** For a function of one document, and then strings. */
  static Definition ofDocument(Definition definition) {
    return converting(definition, i -> i == 0, _ -> false);
  }

  static Expression document(Expression argument, String function, int number) {
    SqlType type = argument.type();
    if (type.isJson() || type.kind() == TypeKind.NULL) {
      return Coercions.cast(argument, SqlType.JSON);
    }
    if (!type.isString()) {
      throw new SqlException(
          ErrorCode.WRONG_TYPE_FOR_JSON,
          "Invalid data type for JSON data in argument %s to function %s; a JSON string or JSON type is required."
              .formatted(number, function));
    }
    return new Call(
        DOCUMENT,
        List.of(argument, Literals.of(function), Literals.of(number)),
        SqlType.JSON,
        true);
  }

  static Json at(Arguments in, int argument, int row) {
    return Json.of(in.strings(argument), row);
  }

  /** A value that is to be part of a document, in which NULL is null. */
  static Json valueAt(Arguments in, int argument, int row) {
    return in.vector(argument).isNull(row) ? Json.NULL : at(in, argument, row);
  }

  /** The paths of every {@code step}th argument from {@code first} on. */
  static List<Readings<JsonPath>> paths(
      Arguments in, int first, int step, Function<String, JsonPath> parser) {
    return IntStream.iterate(first, i -> i < in.count(), i -> i + step)
        .mapToObj(i -> new Readings<>(in.strings(i), parser))
        .toList();
  }

  static JsonPath singlePath(String text) {
    JsonPath path = JsonPath.parse(text);
    if (!path.isSingle()) {
      throw new SqlException(
          ErrorCode.JSON_PATH_WITH_WILDCARD,
          "In this situation, path expressions may not contain the * and ** tokens or an array range.");
    }
    return path;
  }

  /**
   * Each row's first argument, or if there is an argument at {@code path}, the part that it names.
   */
  static IntFunction<@Nullable Json> parts(Arguments in, int path) {
    if (in.count() <= path) {
      return row -> at(in, 0, row);
    }
    var paths = new Readings<>(in.strings(path), JsonArguments::singlePath);
    return row -> paths.at(row).find(at(in, 0, row));
  }

  /** New documents, which are held to the limit of depth. */
  static BytesVector build(Arguments in, DocumentRow function) {
    ByteWriter document = new ByteWriter();
    return in.mapToStrings((row, out) -> {
      chargeIfLarge(in, row);
      document.truncate(0);
      if (!function.write(row, document)) {
        in.nullAt(row);
        return;
      }
      if (document.size() > 2 * Json.MAX_DEPTH && Json.of(document).nesting() > Json.MAX_DEPTH) {
        throw Json.tooDeep();
      }
      out.append(document);
    });
  }

  private static void chargeIfLarge(Arguments in, int row) {
    long bytes = 0;
    for (int i = 0; i < in.count(); i++) {
      bytes += in.vector(i) instanceof BytesVector text ? text.length(row) : 0;
    }
    if (bytes > VectorBuilder.MAX_DATA_BYTES / 4) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "The arguments of one call exceed the limit of "
              + VectorBuilder.MAX_DATA_BYTES / 4
              + " bytes");
    }
    if (bytes >= LARGE_ROW_BYTES) {
      in.workspace().chargeGrowing(bytes);
    }
  }

  static SqlException wrongCount(String function) {
    return new SqlException(
        ErrorCode.WRONG_ARGUMENT_COUNT,
        "Incorrect parameter count in the call to native function '" + function + "'");
  }
}
