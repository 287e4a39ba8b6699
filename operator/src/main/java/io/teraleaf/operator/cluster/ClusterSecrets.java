package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.teraleaf.crds.cluster.ClientTls;
import io.teraleaf.crds.cluster.DeclaredUser;
import io.teraleaf.crds.cluster.S3Settings;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.cluster.Tls;
import io.teraleaf.operator.model.Credentials;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.Ownership;
import io.teraleaf.operator.model.PasswordHashes;
import io.teraleaf.operator.model.Passwords;
import io.teraleaf.operator.model.SecretData;
import io.teraleaf.operator.tls.Identity;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes and renews a cluster's credentials and certificates. */
final class ClusterSecrets {
  private static final String PASSWORD_KEY = "password";
  private static final List<String> TLS_KEYS = List.of("tls.crt", "tls.key", "ca.crt");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Belongings belongings;
  private final TeraleafCluster cluster;
  private final Names names;
  private final Map<String, Optional<Secret>> stored = new LinkedHashMap<>();

  ClusterSecrets(Belongings belongings) {
    this.belongings = belongings;
    cluster = belongings.cluster();
    names = Names.of(cluster);
    for (String name :
        List.of(
            names.rootSecret(), names.nodeSecret(), names.authoritySecret(), names.tlsSecret())) {
      stored.put(name, belongings.get(Secret.class, name));
    }
  }

  /** Those that the operator has generated. A Secret that a person has made is never changed. */
  List<Secret> generated() {
    return stored.values().stream().flatMap(Optional::stream).filter(names::marks).toList();
  }

  Credentials credentials() {
    Optional<Credentials> before = own(names.nodeSecret()).flatMap(Credentials::read);
    String password = rootPassword(before);
    Credentials after =
        before
            .map(known -> known.updated(password, belongings.pods().values()))
            .orElseGet(() -> Credentials.first(randomText(), password));
    store(names.nodeSecret(), after.data());
    return after;
  }

  private String rootPassword(Optional<Credentials> before) {
    Optional<Secret> secret = find(names.rootSecret());
    if (secret.isEmpty()) {
      String password = before.map(Credentials::password).orElseGet(ClusterSecrets::randomText);
      store(names.rootSecret(), Map.of(PASSWORD_KEY, password));
      return password;
    }
    String password = SecretData.decode(secret.get()).getOrDefault(PASSWORD_KEY, "");
    if (!isUsable(password)) {
      throw new Obstacle(
          "BadSecret",
          "Secret %s needs a key '%s' that is not empty and has no line end or other control character"
              .formatted(names.rootSecret(), PASSWORD_KEY));
    }
    return password;
  }

  /** A line end is most often one that {@code echo} has added, and nobody could type it. */
  private static boolean isUsable(String password) {
    return !password.isEmpty() && password.chars().noneMatch(Character::isISOControl);
  }

  Passwords passwords(Credentials credentials) {
    Map<String, Map<String, String>> secrets = new HashMap<>();
    Map<String, PasswordHashes> users = new HashMap<>();
    for (DeclaredUser user : cluster.getSpec().users()) {
      String password =
          secrets
              .computeIfAbsent(user.secretName(), this::textOf)
              .getOrDefault(user.secretKey(), "");
      if (isUsable(password)) {
        users.put(user.name(), PasswordHashes.of(password));
      }
    }
    return new Passwords(PasswordHashes.of(credentials.operatorPassword()), users);
  }

  /** Sees to the files for TLS, and returns a name for the authority behind them. */
  String certificates(Instant now) {
    Tls tls = cluster.getSpec().tls();
    if (!tls.enabled()) {
      return "none";
    }
    if (tls.secretName() != null) {
      requireKeys(tls.secretName(), TLS_KEYS);
      return "secret " + tls.secretName();
    }
    Identity authority =
        identityIn(names.authoritySecret())
            .map(known -> known.isDue(now) ? known.renewedAuthority(now) : known)
            .orElseGet(() -> Identity.newAuthority(names.cluster(), now));
    store(names.authoritySecret(), authority.files(authority));
    Identity node =
        identityIn(names.tlsSecret())
            .filter(known -> !known.isDue(now) && known.isSignedBy(authority))
            .orElseGet(() -> authority.issue(names.cluster(), now));
    store(names.tlsSecret(), node.files(authority));
    return Base64.getEncoder().encodeToString(authority.certificate().getPublicKey().getEncoded());
  }

  void checkClientCertificate() {
    ClientTls tls = cluster.getSpec().clientTls();
    if (tls != null) {
      requireKeys(tls.secretName(), List.of("tls.crt", "tls.key"));
    }
  }

  private void requireKeys(String secret, List<String> keys) {
    if (!textOf(secret).keySet().containsAll(keys)) {
      throw new Obstacle(
          "BadSecret",
          "Secret %s must exist and have the keys %s".formatted(secret, String.join(", ", keys)));
    }
  }

  /** Empty if there is no such Secret. */
  private Map<String, String> textOf(String secret) {
    return belongings.get(Secret.class, secret).map(SecretData::decode).orElse(Map.of());
  }

  /** An aggregator that was restarted with bad keys would not come back. */
  void checkS3Keys() {
    S3Settings s3 = cluster.getSpec().s3();
    if (s3 == null) {
      return;
    }
    Map<String, String> data = textOf(s3.secretName());
    if (!Stream.of(S3Settings.ACCESS_KEY, S3Settings.SECRET_KEY)
        .allMatch(key -> data.getOrDefault(key, "").matches("[!-~]+"))) {
      throw new Obstacle(
          "BadSecret",
          "Secret %s must exist and have the keys %s and %s, without spaces or line ends"
              .formatted(s3.secretName(), S3Settings.ACCESS_KEY, S3Settings.SECRET_KEY));
    }
  }

  private Optional<Identity> identityIn(String name) {
    return own(name).map(SecretData::decode).flatMap(Identity::read);
  }

  private Optional<Secret> find(String name) {
    return stored.getOrDefault(name, Optional.empty());
  }

  private Optional<Secret> own(String name) {
    return find(name).map(belongings::requireOwn);
  }

  private void store(String name, Map<String, String> text) {
    Optional<Secret> before = own(name);
    if (before.isEmpty()) {
      belongings.create(
          new SecretBuilder()
              .withMetadata(Ownership.durable(cluster, name).build())
              .withData(SecretData.encode(text))
              .build());
    } else if (!SecretData.decode(before.get()).equals(text)) {
      // In a merge patch, null deletes a key.
      Map<String, @Nullable String> data = new HashMap<>(SecretData.encode(text));
      before.get().getData().keySet().forEach(key -> data.putIfAbsent(key, null));
      belongings.merge(before.get(), Map.of(), Map.of("data", data));
    }
  }

  /** Hexadecimal, so that it needs no quoting in a shell or a URL. */
  private static String randomText() {
    byte[] bytes = new byte[20];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
