package io.teraleaf.operator.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.GeneralSecurityException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The content of the nodes' Secret: the cluster secret, and each root password that a pod may have
 * been started with. A pod names its password's key, so a new password is a new revision, and the
 * operator can log in to old and new pods alike while it rolls them.
 */
public record Credentials(String clusterSecret, NavigableMap<Integer, String> passwords) {
  public static final String CLUSTER_SECRET_KEY = "cluster-secret";
  static final String PASSWORD_VARIABLE = "TERALEAF_ROOT_PASSWORD";
  private static final String PASSWORD_KEY = "root-password-";

  /** Empty if the Secret lacks a part. */
  public static Optional<Credentials> read(Secret secret) {
    Map<String, String> data = SecretData.decode(secret);
    NavigableMap<Integer, String> passwords = new TreeMap<>();
    data.forEach((key, value) -> {
      if (key.matches(PASSWORD_KEY + "[0-9]{1,9}")) {
        passwords.put(Integer.parseInt(key.substring(PASSWORD_KEY.length())), value);
      }
    });
    return Optional.ofNullable(data.get(CLUSTER_SECRET_KEY))
        .filter(clusterSecret -> !clusterSecret.isEmpty() && !passwords.isEmpty())
        .map(clusterSecret -> new Credentials(clusterSecret, passwords));
  }

  public static Credentials first(String clusterSecret, String password) {
    return new Credentials(clusterSecret, new TreeMap<>(Map.of(1, password)));
  }

  public String password() {
    return passwords.lastEntry().getValue();
  }

  /** It follows from the cluster secret, whose holder may do anything already. */
  public String operatorPassword() {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(clusterSecret.getBytes(UTF_8), mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal("the operator's account".getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public String passwordKey() {
    return PASSWORD_KEY + passwords.lastKey();
  }

  /** With this as the newest password, and without the older ones that none of the pods has. */
  public Credentials updated(String password, Collection<Pod> pods) {
    NavigableMap<Integer, String> kept = new TreeMap<>(passwords);
    if (!password.equals(password())) {
      kept.put(passwords.lastKey() + 1, password);
    }
    kept.headMap(kept.lastKey())
        .keySet()
        .removeIf(number -> pods.stream().noneMatch(pod -> has(pod, number)));
    return new Credentials(clusterSecret, kept);
  }

  public String passwordOf(Pod pod) {
    return passwords.entrySet().stream()
        .filter(entry -> has(pod, entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(password());
  }

  private static boolean has(Pod pod, int number) {
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getEnv().stream())
        .filter(variable -> variable.getName().equals(PASSWORD_VARIABLE))
        .map(EnvVar::getValueFrom)
        .anyMatch(source ->
            source != null
                && source.getSecretKeyRef() != null
                && source.getSecretKeyRef().getKey().equals(PASSWORD_KEY + number));
  }

  public Map<String, String> data() {
    Map<String, String> data = new TreeMap<>(Map.of(CLUSTER_SECRET_KEY, clusterSecret));
    passwords.forEach((number, password) -> data.put(PASSWORD_KEY + number, password));
    return data;
  }

  @Override
  public String toString() {
    return "Credentials";
  }
}
