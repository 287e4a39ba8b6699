package io.teraleaf.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one path. */
final class JsonPathParser {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{Nl}$_][\\p{L}\\p{Nl}\\p{Nd}\\p{M}\\p{Pc}$]*+");

  private static final int MAX_LEGS = 1000;

  private final String text;
  private int at;

  JsonPathParser(String text) {
    this.text = text;
  }

  JsonPath path() {
    require("$");
    List<JsonPath.Leg> legs = new ArrayList<>();
    while (hasMore()) {
      if (legs.size() == MAX_LEGS) {
        throw invalid();
      }
      if (take(".")) {
        legs.add(take("*") ? JsonPath.Wildcard.MEMBERS : new JsonPath.Member(key()));
      } else if (take("[")) {
        legs.add(take("*") ? JsonPath.Wildcard.ELEMENTS : cells());
        require("]");
      } else {
        require("**");
        if (!hasMore() || text.charAt(at) == '*') {
          throw invalid();
        }
        legs.add(JsonPath.Wildcard.DESCENDANTS);
      }
    }
    return new JsonPath(List.copyOf(legs));
  }

  private Json key() {
    if (hasMore() && text.charAt(at) == '"') {
      return quotedKey();
    }
    Matcher name = NAME.matcher(text).region(at, text.length());
    if (!name.lookingAt()) {
      throw invalid();
    }
    at = name.end();
    return JsonStrings.of(name.group());
  }

  private Json quotedKey() {
    int start = at++;
    while (at < text.length() && text.charAt(at) != '"') {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    at = Math.min(at + 1, text.length());
    byte[] written = text.substring(start, at).getBytes(UTF_8);
    ByteWriter key = new ByteWriter(written.length);
    if (JsonStrings.normalize(key, written, 0, written.length) < 0) {
      throw invalid();
    }
    return Json.of(key);
  }

  private JsonPath.Leg cells() {
    JsonPath.Cell first = cell();
    if (!take("to ")) {
      return first;
    }
    JsonPath.Cell last = cell();
    if (first.fromLast() == last.fromLast() && first.in(0) > last.in(0)) {
      throw invalid();
    }
    return new JsonPath.Range(first, last);
  }

  private JsonPath.Cell cell() {
    boolean fromLast = take("last");
    return new JsonPath.Cell(!fromLast || take("-") ? number() : 0, fromLast);
  }

  private int number() {
    int start = hasMore() ? at : text.length();
    long number = 0;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      number = Math.min(number * 10 + (text.charAt(at++) - '0'), Integer.MAX_VALUE);
    }
    if (at == start) {
      throw invalid();
    }
    return (int) number;
  }

  private boolean hasMore() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at < text.length();
  }

  private boolean take(String expected) {
    boolean found = hasMore() && text.startsWith(expected, at);
    at += found ? expected.length() : 0;
    return found;
  }

  private void require(String expected) {
    if (!take(expected)) {
      throw invalid();
    }
  }

  private SqlException invalid() {
    return new SqlException(
        ErrorCode.INVALID_JSON_PATH,
        "Invalid JSON path expression. The error is around character position " + at + ".");
  }
}
