package io.teraleaf.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.convert.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A secret that is not set is empty. Neither is ever a flag, which any local user could read. */
public record Secrets(String rootPassword, String clusterSecret) {
  public static final Secrets NONE = new Secrets("", "");

  static final String ROOT_PASSWORD = "TERALEAF_ROOT_PASSWORD";
  static final String CLUSTER_SECRET = "TERALEAF_CLUSTER_SECRET";

  private static final int MAX_FILE_BYTES = 4096;

  public static Secrets from(Map<String, String> environment) {
    return new Secrets(read(environment, ROOT_PASSWORD), read(environment, CLUSTER_SECRET));
  }

  /** The names of the variables that are not set. */
  List<String> missing() {
    List<String> names = new ArrayList<>();
    if (rootPassword.isEmpty()) {
      names.add(ROOT_PASSWORD);
    }
    if (clusterSecret.isEmpty()) {
      names.add(CLUSTER_SECRET);
    }
    return names;
  }

  /** The variable, or else what the file in its {@code _FILE} form holds. */
  public static String read(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    String fileVariable = name + "_FILE";
    String file = environment.getOrDefault(fileVariable, "");
    if (file.isEmpty()) {
      return value;
    }
    if (!value.isEmpty()) {
      throw new StartRefused("Set %s or %s, not both".formatted(name, fileVariable));
    }
    String subject = "%s names '%s', which ".formatted(fileVariable, file);
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES || !Utf8.isValid(bytes, 0, bytes.length)) {
        throw new StartRefused(subject + "is not text of at most " + MAX_FILE_BYTES + " bytes");
      }
      String secret = new String(bytes, UTF_8).replaceFirst("[\r\n]+\\z", "");
      if (secret.isEmpty()) {
        throw new StartRefused(subject + "is empty");
      }
      return secret;
    } catch (IOException e) {
      throw new StartRefused(subject + "cannot be read: " + e.getClass().getSimpleName(), e);
    }
  }

  @Override
  public String toString() {
    return "Secrets[hidden]";
  }
}
