package io.teraleaf.operator.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/** The text in a Secret. */
public final class SecretData {
  private SecretData() {}

  public static Map<String, String> decode(Secret secret) {
    Map<String, String> text = new TreeMap<>();
    secret
        .getData()
        .forEach(
            (key, value) -> text.put(key, new String(Base64.getDecoder().decode(value), UTF_8)));
    return text;
  }

  public static Map<String, String> encode(Map<String, String> text) {
    Map<String, String> data = new TreeMap<>();
    text.forEach(
        (key, value) -> data.put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
    return data;
  }
}
