package io.teraleaf.operator.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class IdentityTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  private final Identity authority = Identity.newAuthority("db", NOW);

  private static void validate(Identity node, Identity trusted, Instant time)
      throws GeneralSecurityException {
    var parameters = new PKIXParameters(Set.of(new TrustAnchor(trusted.certificate(), null)));
    parameters.setRevocationEnabled(false);
    parameters.setDate(Date.from(time));
    CertPathValidator.getInstance("PKIX")
        .validate(
            CertificateFactory.getInstance("X.509").generateCertPath(List.of(node.certificate())),
            parameters);
  }

  @Test
  void nodesTrustEachOtherAcrossARenewalOfTheAuthority() throws GeneralSecurityException {
    Instant later = NOW.plus(Duration.ofDays(2500));
    assertThat(authority.isDue(later)).isTrue();
    Identity renewed =
        Identity.read(authority.files(authority)).orElseThrow().renewedAuthority(later);
    assertThat(renewed.isDue(later)).isFalse();
    validate(authority.issue("db", later), renewed, later);
    validate(renewed.issue("db", later), authority, later);
  }

  @Test
  void anotherAuthorityOfTheSameNameVouchesForNothing() {
    Identity stranger = Identity.newAuthority("db", NOW).issue("db", NOW);
    assertThat(stranger.isSignedBy(authority)).isFalse();
    assertThatThrownBy(() -> validate(stranger, authority, NOW))
        .isInstanceOf(CertPathValidatorException.class);
  }

  @Test
  void aNodesCertificateIsDueInTheLastThirdOfItsYear() {
    Identity node = authority.issue("db", NOW);
    assertThat(node.isDue(NOW.plus(Duration.ofDays(240)))).isFalse();
    assertThat(node.isDue(NOW.plus(Duration.ofDays(245)))).isTrue();
  }

  @Test
  void filesThatAreReadAndWrittenAgainStayTheSame() {
    Map<String, String> files = authority.issue("db", NOW).files(authority);
    assertThat(Identity.read(files).orElseThrow().files(authority)).isEqualTo(files);
    assertThat(
            Identity.read(
                Map.of(
                    "tls.crt", files.get("tls.crt"), "tls.key", "-----BEGIN PRIVATE KEY-----\n?")))
        .isEmpty();
  }
}
