package io.teraleaf.client.connection;

import java.io.Console;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import picocli.CommandLine.Option;

/** The flags that every client command shares, lettered as those of the {@code mysql} client. */
public final class ConnectionOptions {
  private static final int CONNECT_TIMEOUT_MILLIS = 15_000;
  private static final int ACCESS_DENIED = 1045;

  enum Tls {
    OFF,
    PREFERRED,
    REQUIRED,
    VERIFIED
  }

  @Option(
      names = {"-h", "--host"},
      paramLabel = "HOST",
      description = "The server. Default: 127.0.0.1.")
  String host = "127.0.0.1";

  @Option(
      names = {"-P", "--port"},
      paramLabel = "PORT",
      description = "Its MySQL port. Default: 3306.")
  int port = 3306;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "The account. Default: root.")
  String user = "root";

  @Option(
      names = {"-p", "--ask-password"},
      description = "Asks for the password. It may also be in TERALEAF_PASSWORD.")
  boolean askPassword;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "A file whose first line is the password.")
  @Nullable Path passwordFile;

  @Option(
      names = {"-D", "--database"},
      paramLabel = "NAME",
      description = "The database to use.")
  @Nullable String database;

  @Option(
      names = "--tls",
      paramLabel = "MODE",
      description =
          "off, preferred (the default), required, or verified: the server's certificate must be"
              + " trusted and name the host.")
  @Nullable Tls tls;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "The certificates to trust, in PEM. Implies --tls verified.")
  @Nullable Path tlsAuthority;

  @Option(names = "--help", usageHelp = true, description = "Prints this help.")
  boolean help;

  private final Map<String, String> environment;
  private @Nullable String password;

  public ConnectionOptions(Map<String, String> environment) {
    this.environment = environment;
  }

  public @Nullable String database() {
    return database;
  }

  public String address() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /** Connects to the database of {@code --database}, if there is one. */
  public Connection connect() {
    return connect(database, Map.of());
  }

  /**
   * May be called again; the password is asked for once.
   *
   * @param driverOptions properties of MariaDB Connector/J
   */
  public Connection connect(@Nullable String schema, Map<String, String> driverOptions) {
    // The driver would log each error that the command reports itself.
    System.setProperty("mariadb.logging.disable", "true");
    // It passes every DATETIME through the default zone, which must not skip an hour in spring.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    Tls mode = mode();
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password());
    properties.setProperty("connectTimeout", String.valueOf(CONNECT_TIMEOUT_MILLIS));
    properties.setProperty("tinyInt1isBit", "false");
    properties.setProperty("yearIsDateType", "false");
    if (schema != null) {
      properties.setProperty("database", schema);
    }
    if (tlsAuthority != null) {
      properties.setProperty("serverSslCert", read(tlsAuthority));
    }
    properties.putAll(driverOptions);
    try {
      try {
        return open(properties, mode);
      } catch (SQLException failure) {
        if (mode == Tls.PREFERRED && serverLacksTls(failure)) {
          return open(properties, Tls.OFF);
        }
        throw failure;
      }
    } catch (SQLException failure) {
      throw new Refusal(explain(failure), failure);
    }
  }

  private Tls mode() {
    if (tlsAuthority == null) {
      return Objects.requireNonNullElse(tls, Tls.PREFERRED);
    }
    if (tls != null && tls != Tls.VERIFIED) {
      throw new Refusal("--tls-ca goes only with --tls verified");
    }
    return Tls.VERIFIED;
  }

  private Connection open(Properties properties, Tls mode) throws SQLException {
    if (!host.matches("[\\w.:%-]+") || port < 1 || port > 65_535) {
      throw new Refusal("'%s' is not a host and port".formatted(address()));
    }
    properties.setProperty(
        "sslMode",
        switch (mode) {
          case OFF -> "disable";
          case PREFERRED, REQUIRED -> "trust";
          case VERIFIED -> "verify-full";
        });
    return Driver.connect(Configuration.parse("jdbc:mariadb://" + address() + "/", properties));
  }

  private static boolean serverLacksTls(SQLException failure) {
    return SqlText.messageOf(failure).contains("ssl not enabled in the server");
  }

  private String explain(SQLException failure) {
    if (serverLacksTls(failure)) {
      return "The server at %s does not offer TLS".formatted(address());
    }
    if (failure.getErrorCode() == ACCESS_DENIED && password().isEmpty()) {
      return SqlText.messageOf(failure)
          + ". Give a password with -p, --password-file or TERALEAF_PASSWORD";
    }
    if (failure.getErrorCode() > 0) {
      return SqlText.messageOf(failure);
    }
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason =
        cause instanceof UnknownHostException ? "unknown host" : String.valueOf(cause.getMessage());
    // The driver goes on with advice that names its own properties.
    reason =
        reason
            .replaceFirst("^\\(conn=-?\\d+\\) ", "")
            .replaceFirst("(?s)(\n|\\. Either set).*", "");
    String advice =
        mode() == Tls.VERIFIED && tlsAuthority == null && reason.contains("cert")
            ? ". --tls-ca names the certificates to trust"
            : "";
    return "Cannot connect to %s: %s%s".formatted(address(), reason, advice);
  }

  private String password() {
    if (password == null) {
      if (askPassword) {
        password = ask();
      } else if (passwordFile != null) {
        password = read(passwordFile).lines().findFirst().orElse("");
      } else {
        password = environment.getOrDefault("TERALEAF_PASSWORD", "");
      }
    }
    return password;
  }

  @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
  private static String ask() {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("Password: ");
    if (typed == null) {
      throw new Refusal(
          "-p needs a terminal for input and output. Use --password-file or TERALEAF_PASSWORD");
    }
    return new String(typed);
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException failure) {
      throw Refusal.of("read", file, failure);
    }
  }
}
