package io.teraleaf.server.console;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps other sites from using a browser to reach the console. */
final class SiteGuard {

  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self';"
          + " img-src 'self' data:; font-src 'self'; connect-src 'self'; worker-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy", CONTENT_POLICY,
          "X-Content-Type-Options", "nosniff",
          "X-Frame-Options", "DENY",
          "Referrer-Policy", "same-origin",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Cache-Control", "no-store");

  private static final Pattern ADDRESS =
      Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");
  private static final Pattern NAME = Pattern.compile("[a-z0-9_.-]{1,253}");

  private final Supplier<Stream<String>> names;

  /** A name that begins with {@code *.} stands for all that end as it does. */
  SiteGuard(Supplier<Stream<String>> names) {
    this.names = names;
  }

  /** Adds the headers that every answer has, and refuses a request that is not our own. */
  void check(HttpServerRequest request) {
    HEADERS.forEach(request.response()::putHeader);
    HostAndPort authority = request.authority();
    if (authority == null) {
      throw Refusal.badRequest("The request has no valid Host header");
    }
    // A site can point its own name at this node, and is then of the same origin to the browser.
    if (!isKnown(authority.host().toLowerCase(Locale.ROOT))) {
      throw new Refusal(
          HttpResponseStatus.FORBIDDEN,
          ("The console does not answer to the host name '%s'. To allow it, add it to"
                  + " --console-hosts or TERALEAF_CONSOLE_HOSTS")
              .formatted(authority.host()));
    }
    if (!isFromOwnPage(request, authority) && !isFollowedLink(request)) {
      throw new Refusal(HttpResponseStatus.FORBIDDEN, "Requests from other sites are refused");
    }
  }

  private boolean isKnown(String written) {
    String host = written.endsWith(".") ? written.substring(0, written.length() - 1) : written;
    return ADDRESS.matcher(host).matches()
        || (NAME.matcher(host).matches()
            && Stream.concat(Stream.of("localhost", "*.localhost"), names.get())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .anyMatch(name ->
                    name.startsWith("*.") ? host.endsWith(name.substring(1)) : host.equals(name)));
  }

  /** Programs other than browsers send neither header, and have nobody's cookie. */
  private static boolean isFromOwnPage(HttpServerRequest request, HostAndPort authority) {
    String site = request.getHeader("Sec-Fetch-Site");
    String origin = request.getHeader("Origin");
    String own = "://" + authority.host() + (authority.port() < 0 ? "" : ":" + authority.port());
    return (site == null || site.equals("same-origin") || site.equals("none"))
        && (origin == null
            // Also on the plain port, which may be behind a proxy that has TLS.
            || origin.equalsIgnoreCase("https" + own)
            || (!request.isSSL() && origin.equalsIgnoreCase("http" + own)));
  }

  private static boolean isFollowedLink(HttpServerRequest request) {
    return "/".equals(request.path()) && "document".equals(request.getHeader("Sec-Fetch-Dest"));
  }
}
