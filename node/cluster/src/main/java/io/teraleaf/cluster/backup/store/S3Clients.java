package io.teraleaf.cluster.backup.store;

import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Makes clients that take nothing from the SDK's variables, profiles or metadata service. */
public final class S3Clients {
  /** What servers that have no regions expect in a signature. */
  private static final String DEFAULT_REGION = "us-east-1";

  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(60);

  /** A socket has no time limit for writing, so this ends an upload that the server ignores. */
  private static final Duration REQUEST_LIMIT = Duration.ofMinutes(15);

  static {
    // The SDK parses these files even for a client that is given other profiles.
    System.setProperty(ProfileFileSystemSetting.AWS_CONFIG_FILE.property(), "/dev/null");
    System.setProperty(
        ProfileFileSystemSetting.AWS_SHARED_CREDENTIALS_FILE.property(), "/dev/null");
  }

  private S3Clients() {}

  /** Without an endpoint, it uses Amazon's in the region. */
  public static S3Client open(
      Optional<URI> endpoint, Optional<String> region, String accessKey, String secretKey) {
    return S3Client.builder()
        .endpointOverride(endpoint.orElseGet(() -> amazonIn(region.orElseThrow())))
        .region(Region.of(region.orElse(DEFAULT_REGION)))
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secretKey)))
        .defaultsMode(DefaultsMode.STANDARD)
        .dualstackEnabled(false)
        .fipsEnabled(false)
        .disableS3ExpressSessionAuth(true)
        // Many other servers know neither the newer checksums nor chunked bodies.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(
            s3 -> s3.pathStyleAccessEnabled(endpoint.isPresent()).chunkedEncodingEnabled(false))
        .overrideConfiguration(
            client -> client.retryStrategy(RetryMode.STANDARD).apiCallAttemptTimeout(REQUEST_LIMIT))
        .httpClientBuilder(
            UrlConnectionHttpClient.builder()
                .connectionTimeout(CONNECT_LIMIT)
                .socketTimeout(SILENCE_LIMIT)
                .proxyConfiguration(proxy ->
                    proxy.useEnvironmentVariablesValues(false).useSystemPropertyValues(false)))
        .build();
  }

  private static URI amazonIn(String region) {
    return URI.create(
        "https://s3." + region + ".amazonaws.com" + (region.startsWith("cn-") ? ".cn" : ""));
  }
}
