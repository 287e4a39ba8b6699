package io.teraleaf.execution.function.json;

import static io.teraleaf.execution.function.call.Accepts.ANY;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonContainer;
import io.teraleaf.core.json.JsonOrder;
import io.teraleaf.core.json.JsonPath;
import io.teraleaf.core.json.JsonStrings;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Readings;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.execution.function.text.LikePattern;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that ask what a document holds. */
public final class JsonSearching {
  private static final Pattern PLAIN_KEY = Pattern.compile("\"([\\p{L}$_][\\p{L}\\p{Nd}$_]*+)\"");

  private JsonSearching() {}

  public static void declare(FunctionTable table) {
    JsonArguments.converting(table.define("json_contains"), i -> i < 2, _ -> false)
        .about(
            "doc, candidate[, path]",
            "Whether the document has all of the candidate's members or elements")
        .takes(ANY, ANY)
        .optional(ANY)
        .returns(SqlType.BOOLEAN)
        .as(JsonSearching::contains);
    JsonArguments.ofDocument(table.define("json_contains_path"))
        .about("doc, 'one' or 'all', path, ...", "Whether one of the paths, or each, names a value")
        .takes(ANY, ANY, ANY)
        .andMore()
        .returns(SqlType.BOOLEAN)
        .as(JsonSearching::containsPath);
    JsonArguments.converting(table.define("json_overlaps"), _ -> true, _ -> false)
        .about("a, b", "Whether two documents share an element or a member")
        .takes(ANY, ANY)
        .returns(SqlType.BOOLEAN)
        .as(in ->
            in.mapToLongs(row ->
                overlap(JsonArguments.at(in, 0, row), JsonArguments.at(in, 1, row)) ? 1 : 0));
    JsonArguments.converting(table.define("member of"), i -> i == 1, i -> i == 0)
        .takes(ANY, ANY)
        .returns(SqlType.BOOLEAN)
        .as(in ->
            in.mapToLongs(row ->
                elements(JsonArguments.at(in, 1, row))
                        .anyMatch(element -> JsonOrder.equal(element, JsonArguments.at(in, 0, row)))
                    ? 1
                    : 0));
    JsonArguments.ofDocument(table.define("json_search"))
        .about(
            "doc, 'one' or 'all', pattern[, escape[, path, ...]]",
            "The path of the first string that is `LIKE` the pattern, or those of all")
        .takes(ANY, ANY, ANY)
        .optional(ANY)
        .andMore()
        .seesNulls()
        .as(JsonSearching::search);
  }

  private static LongVector contains(Arguments in) {
    IntFunction<@Nullable Json> parts = JsonArguments.parts(in, 2);
    return in.mapToLongs(row -> {
      Json part = parts.apply(row);
      if (part == null) {
        return in.nullAt(row);
      }
      return contains(part, JsonArguments.at(in, 1, row), in.workspace().context()) ? 1 : 0;
    });
  }

  /** Its time is the product of the documents' sizes, so it looks out for a KILL. */
  private static boolean contains(Json target, Json candidate, EvaluationContext statement) {
    if (target.isArray()) {
      return elements(candidate)
          .allMatch(wanted -> {
            statement.checkCancelled();
            return elements(target).anyMatch(element -> contains(element, wanted, statement));
          });
    }
    if (!target.isObject() || !candidate.isObject()) {
      return JsonOrder.equal(target, candidate);
    }
    for (Json.Children wanted = candidate.children(); wanted.next(); ) {
      statement.checkCancelled();
      Json member = target.member(wanted.key());
      if (member == null || !contains(member, wanted.value(), statement)) {
        return false;
      }
    }
    return true;
  }

  /** What is no array counts as an array of itself. */
  private static Stream<Json> elements(Json value) {
    if (!value.isArray()) {
      return Stream.of(value);
    }
    Json.Children children = value.children();
    return Stream.iterate(children, Json.Children::next, same -> same).map(Json.Children::value);
  }

  private static boolean overlap(Json left, Json right) {
    Set<byte[]> keys = new TreeSet<>(Arrays::compare);
    boolean objects = left.isObject() && right.isObject();
    (objects ? memberKeys(left) : elements(left).map(JsonOrder::key)).forEach(keys::add);
    return (objects ? memberKeys(right) : elements(right).map(JsonOrder::key))
        .anyMatch(keys::contains);
  }

  private static Stream<byte[]> memberKeys(Json object) {
    return Stream.iterate(object.children(), Json.Children::next, same -> same)
        .map(member -> {
          ByteWriter key = new ByteWriter(32);
          member.key().writeTo(key);
          JsonOrder.writeKey(member.value(), key);
          return key.toByteArray();
        });
  }

  private static LongVector containsPath(Arguments in) {
    Readings<Boolean> wantsAll = oneOrAll(in);
    List<Readings<JsonPath>> paths = JsonArguments.paths(in, 2, 1, JsonPath::parse);
    return in.mapToLongs(row -> {
      boolean all = wantsAll.at(row);
      for (Readings<JsonPath> path : paths) {
        if (path.at(row).findAll(JsonArguments.at(in, 0, row)).isEmpty() == all) {
          return all ? 0 : 1;
        }
      }
      return all ? 1 : 0;
    });
  }

  private static Readings<Boolean> oneOrAll(Arguments in) {
    return new Readings<>(
        in.strings(1),
        word -> {
          if (!word.equalsIgnoreCase("one") && !word.equalsIgnoreCase("all")) {
            throw new SqlException(
                ErrorCode.JSON_BAD_ONE_OR_ALL,
                "The oneOrAll argument to "
                    + in.call().function()
                    + " may take these values: 'one' or 'all'.");
          }
          return word.equalsIgnoreCase("all");
        });
  }

  private static BytesVector search(Arguments in) {
    Readings<Boolean> wantsAll = oneOrAll(in);
    List<Readings<JsonPath>> paths = JsonArguments.paths(in, 4, 1, JsonPath::parse);
    return JsonArguments.build(
        in,
        (row, out) -> {
          if (IntStream.range(0, in.count()).anyMatch(i -> i != 3 && in.vector(i).isNull(row))) {
            return false;
          }
          Json document = JsonArguments.at(in, 0, row);
          Search search = new Search(in, row, wantsAll.at(row));
          paths.forEach(path ->
              path.at(row).findAll(document).forEach(part -> search.roots.add(part.from())));
          search.visit(document, "$", paths.isEmpty());
          if (search.found.size() == 1) {
            search.found.getFirst().writeTo(out);
          } else {
            JsonContainer array = JsonContainer.array(out);
            search.found.forEach(array::add);
            array.finish();
          }
          return !search.found.isEmpty();
        });
  }

  /** One walk through a document for the strings that match. */
  private static final class Search {
    /** Where the parts begin to which the search is limited. */
    final IntSet roots = new IntOpenHashSet();

    final List<Json> found = new ArrayList<>();
    private final Workspace workspace;
    private final byte[] pattern;
    private final LikePattern matcher;
    private final boolean all;
    private final ByteWriter text = new ByteWriter();

    Search(Arguments in, int row, boolean all) {
      this.all = all;
      workspace = in.workspace();
      pattern = in.strings(2).bytes(row);
      byte[] escape =
          in.count() > 3 && !in.vector(3).isNull(row) ? in.strings(3).bytes(row) : new byte[0];
      if (Utf8.characters(escape, 0, escape.length) > 1) {
        throw new SqlException(ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to ESCAPE");
      }
      matcher =
          new LikePattern(Collation.UTF8MB4_BIN, escape.length == 0 ? new byte[] {'\\'} : escape);
    }

    void visit(Json value, String path, boolean insideRoot) {
      boolean inside = insideRoot || roots.contains(value.from());
      if (inside && value.kind() == Json.Kind.STRING) {
        text.truncate(0);
        value.writeUnquoted(text);
        if (matcher.matches(pattern, 0, pattern.length, text.array(), 0, text.size())) {
          workspace.chargeGrowing(path.length());
          found.add(JsonStrings.of(path));
        }
      }
      Json.Children children = value.children();
      for (int position = 0; (all || found.isEmpty()) && children.next(); position++) {
        visit(
            children.value(),
            path + (value.isArray() ? "[" + position + "]" : "." + legOf(children.key())),
            inside);
      }
    }

    private static String legOf(Json key) {
      Matcher plain = PLAIN_KEY.matcher(key.toString());
      return plain.matches() ? plain.group(1) : key.toString();
    }
  }
}
