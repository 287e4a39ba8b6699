package io.teraleaf.server.console;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The body of a call: a JSON object of strings, whole numbers and booleans. Null means absent. */
final class CallArguments {
  private static final int MAX_MEMBERS = 16;
  private static final Pattern TAB = Pattern.compile("[A-Za-z0-9-]{1,64}");

  private final Map<String, Object> members = new HashMap<>();

  CallArguments(byte[] body) {
    try (JsonParser json = Json.FACTORY.createParser(body)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw Refusal.badRequest("The request must be a JSON object");
      }
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        readMember(json.currentName(), json);
      }
      if (json.nextToken() != null) {
        throw Refusal.badRequest("The request must be one JSON object");
      }
    } catch (IOException e) {
      // The parser's own message would repeat the text, which may be a password.
      throw Refusal.badRequest(
          e instanceof JsonProcessingException bad && bad.getLocation() != null
              ? "The request is not valid JSON at byte " + bad.getLocation().getByteOffset()
              : "The request is not valid JSON");
    }
  }

  private void readMember(String name, JsonParser json) throws IOException {
    switch (json.nextToken()) {
      case VALUE_STRING -> members.put(name, json.getText());
      case VALUE_NUMBER_INT -> members.put(name, json.getLongValue());
      case VALUE_TRUE, VALUE_FALSE -> members.put(name, json.getBooleanValue());
      case VALUE_NULL -> members.remove(name);
      default -> throw wrong(name, "a string, a whole number or a boolean");
    }
    if (members.size() > MAX_MEMBERS) {
      throw Refusal.badRequest("The request has more than " + MAX_MEMBERS + " members");
    }
  }

  String text(String name) {
    return optionalText(name).orElseThrow(() -> wrong(name, "a string"));
  }

  Optional<String> optionalText(String name) {
    return find(name, String.class, "a string");
  }

  Optional<String> tab() {
    Optional<String> tab = optionalText("tab");
    if (tab.isPresent() && !TAB.matcher(tab.get()).matches()) {
      throw wrong("tab", "1 to 64 letters, digits and hyphens");
    }
    return tab;
  }

  boolean flag(String name) {
    return find(name, Boolean.class, "a boolean").orElse(false);
  }

  long count(String name, long fallback, long max) {
    String wanted = "a number from 0 to " + max;
    long count = find(name, Long.class, wanted).orElse(fallback);
    if (count < 0 || count > max) {
      throw wrong(name, wanted);
    }
    return count;
  }

  private <T> Optional<T> find(String name, Class<T> type, String wanted) {
    Object value = members.get(name);
    if (value != null && !type.isInstance(value)) {
      throw wrong(name, wanted);
    }
    return Optional.ofNullable(value).map(type::cast);
  }

  static Refusal wrong(String name, String wanted) {
    return Refusal.badRequest("'" + name + "' must be " + wanted);
  }
}
