package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonOrder;
import io.teraleaf.core.json.JsonPath;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded documents, against a model of lists and maps. */
class JsonParsingTest {
  private static final List<String> STRINGS =
      List.of("", "a", "b", "ab", "é", "\"", "\\", ", ", "]}", "\n", "\u0001", "🍃");

  private static final Comparator<String> KEY_ORDER =
      Comparator.comparing(
          (String key) -> key.getBytes(UTF_8),
          Comparator.<byte[]>comparingInt(bytes -> bytes.length)
              .thenComparing(Arrays::compareUnsigned));

  private final Random random = new Random(8);

  @Test
  void anySpellingHasOneNormalFormInWhichEveryPartIsFound() throws JsonParsing.Malformed {
    for (int round = 0; round < 500; round++) {
      Object model = value(4);
      Json document = parse(spell(model, true));
      assertThat(document).hasToString(spell(model, false));
      checkParts(document, "$", model);
    }
  }

  @Test
  void damagedTextIsRefusedOrHasANormalForm() throws JsonParsing.Malformed {
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] text = spell(value(3), true).getBytes(UTF_8);
      text[random.nextInt(text.length)] = (byte) "\"\\,:[]{}0e-u ".charAt(random.nextInt(13));
      ByteWriter out = new ByteWriter();
      try {
        JsonParsing.normalize(text, 0, text.length - random.nextInt(2), out);
      } catch (JsonParsing.Malformed _) {
        refused++;
        continue;
      }
      assertThat(parse(Json.of(out).toString())).hasToString(Json.of(out).toString());
    }
    assertThat(refused).isBetween(1000, 2999);
  }

  @Test
  void keysOfNumbersOrderAsTheNumbersDo() {
    for (int round = 0; round < 3000; round++) {
      BigDecimal left = BigDecimal.valueOf(random.nextInt(-120, 120), random.nextInt(-2, 3));
      BigDecimal right = BigDecimal.valueOf(random.nextInt(-120, 120), random.nextInt(-2, 3));
      int order =
          Arrays.compareUnsigned(
              JsonOrder.key(Json.of(left.toPlainString())),
              JsonOrder.key(Json.of(right.toPlainString())));
      assertThat(Integer.signum(order))
          .as("%s and %s", left, right)
          .isEqualTo(left.compareTo(right));
    }
  }

  private void checkParts(Json document, String path, Object model) {
    assertThat(JsonPath.parse(path).find(document)).as(path).hasToString(spell(model, false));
    assertThat(JsonPath.parse(path).findAll(document))
        .map(Json::toString)
        .containsExactly(spell(model, false));
    if (model instanceof List<?> elements) {
      for (int i = 0; i < elements.size(); i++) {
        String cell = random.nextBoolean() ? "" + i : "last-" + (elements.size() - 1 - i);
        checkParts(document, path + "[" + cell + "]", elements.get(i));
      }
    } else if (model instanceof Map<?, ?> members) {
      members.forEach((key, value) -> checkParts(document, path + "." + spell(key, true), value));
    }
  }

  private Object value(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 6)) {
      case 0 -> random.nextInt(-99, 99);
      case 1 -> random.nextBoolean();
      case 2 -> string();
      case 3 -> Stream.generate(() -> value(depth - 1)).limit(random.nextInt(4)).toList();
      default -> {
        Map<String, Object> members = new TreeMap<>(KEY_ORDER);
        IntStream.range(0, random.nextInt(5)).forEach(_ -> members.put(string(), value(depth - 1)));
        yield members;
      }
    };
  }

  private String string() {
    return STRINGS.get(random.nextInt(STRINGS.size()))
        + STRINGS.get(random.nextInt(STRINGS.size()));
  }

  /** In normal form, or freely: with other spaces, escapes and order of keys. */
  private String spell(Object model, boolean freely) {
    String comma = freely ? "\t," : ", ";
    return switch (model) {
      case String text when freely && random.nextBoolean() ->
          text.chars().mapToObj("\\u%04X"::formatted).collect(Collectors.joining("", "\"", "\""));
      case String text ->
          '"'
              + text.replace("\\", "\\\\")
                  .replace("\"", "\\\"")
                  .replace("\n", "\\n")
                  .replace("\u0001", "\\u0001")
              + '"';
      case List<?> elements ->
          elements.stream()
              .map(each -> spell(each, freely))
              .collect(Collectors.joining(comma, "[", "]"));
      case Map<?, ?> members -> {
        List<String> spelled = new ArrayList<>();
        members.forEach((key, value) ->
            spelled.add(spell(key, freely) + (freely ? " :" : ": ") + spell(value, freely)));
        if (freely) {
          Collections.shuffle(spelled, random);
        }
        yield "{" + String.join(comma, spelled) + "}";
      }
      default -> model.toString();
    };
  }

  private static Json parse(String text) throws JsonParsing.Malformed {
    byte[] bytes = text.getBytes(UTF_8);
    ByteWriter out = new ByteWriter();
    JsonParsing.normalize(bytes, 0, bytes.length, out);
    return Json.of(out);
  }
}
