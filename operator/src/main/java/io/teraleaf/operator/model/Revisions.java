package io.teraleaf.operator.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Hashes what the operator asks for. A stored object is never compared field by field, since the
 * API server and webhooks fill in defaults and rewrite values.
 */
public final class Revisions {
  private static final int BYTES = 8;
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS).build();

  private Revisions() {}

  public static String of(Object value) {
    try {
      // By way of maps, so that the order in which a library declares its fields does not count.
      byte[] json = JSON.writeValueAsBytes(JSON.convertValue(value, Object.class));
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(json), 0, BYTES);
    } catch (JsonProcessingException | NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Empty if the object has none. */
  public static String stampOn(HasMetadata object) {
    return object.getMetadata().getAnnotations().getOrDefault(Names.REVISION, "");
  }
}
