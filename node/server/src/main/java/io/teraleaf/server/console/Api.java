package io.teraleaf.server.console;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.teraleaf.core.access.Password;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.mysql.handler.Attempt;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * The calls that pages make, each a POST of a JSON object. The event loop decides who is calling
 * and reads the body; all else happens on another thread.
 */
final class Api {
  private static final String PREFIX = "/api/";

  /**
   * A page of another site cannot send a header of ours without a permission that it never gets.
   */
  private static final String TOKEN_HEADER = "X-Teraleaf-Token";

  private final SignIns signIns;
  private final ConsoleSessions sessions;
  private final Executor threads;
  private final Semaphore unfinishedSignIns = new Semaphore(Limits.UNFINISHED_SIGN_INS);
  private final MemoryBudget held =
      MemoryBudget.root("the console's requests", Limits.HELD_REQUEST_BYTES);

  Api(SignIns signIns, ConsoleSessions sessions, Executor threads) {
    this.signIns = signIns;
    this.sessions = sessions;
    this.threads = threads;
  }

  static boolean isFor(HttpServerRequest request) {
    return String.valueOf(request.path()).startsWith(PREFIX);
  }

  void serve(HttpServerRequest request) {
    if (!request.method().equals(HttpMethod.POST)) {
      request.response().putHeader("Allow", "POST");
      throw new Refusal(HttpResponseStatus.METHOD_NOT_ALLOWED, "The API is called with POST");
    }
    String token = request.getHeader(TOKEN_HEADER);
    if (token == null) {
      throw new Refusal(HttpResponseStatus.FORBIDDEN, "The request lacks " + TOKEN_HEADER);
    }
    var peer =
        new ConsoleSessions.Peer(
            InetAddress.ofLiteral(request.remoteAddress().hostAddress()),
            request.remoteAddress().port(),
            request.sslSession());
    String name = String.valueOf(request.path()).substring(PREFIX.length());
    String cookie = cookieOf(request);
    if (name.equals("sign-in")) {
      read(request, Limits.SIGN_IN_BYTES, arguments -> signIn(request, arguments, peer, cookie));
      return;
    }
    SignIn signIn = signIns.use(cookie, token, peer.address());
    HttpServerResponse response = request.response();
    CompletableFuture<Boolean> gone = new CompletableFuture<>();
    response.closeHandler(_ -> gone.complete(true));
    Consumer<CallArguments> call =
        switch (name) {
          case "query" -> arguments -> query(signIn, arguments, peer, response, gone);
          case "session" -> _ -> Json.send(response, json -> describe(json, signIn));
          case "cancel" -> onTab(response, tab -> sessions.cancel(signIn, tab));
          case "close" -> onTab(response, tab -> sessions.end(signIn, tab));
          case "sign-out" -> _ -> signOut(request, signIn);
          default -> throw new Refusal(HttpResponseStatus.NOT_FOUND, "The API has no such call");
        };
    read(request, Limits.REQUEST_BYTES, call);
  }

  private void read(HttpServerRequest request, int maxBytes, Consumer<CallArguments> call) {
    Context eventLoop = requireNonNull(Vertx.currentContext());
    RequestBody body = new RequestBody(maxBytes, held);
    var _ =
        body.read(request)
            .thenAcceptAsync(bytes -> call.accept(new CallArguments(bytes)), threads)
            .whenComplete((_, failure) -> {
              body.close();
              if (failure != null) {
                Refusal refusal =
                    Refusal.of(Objects.requireNonNullElse(failure.getCause(), failure));
                eventLoop.runOnContext(_ -> refusal.sendTo(request));
              }
            });
  }

  private void signIn(
      HttpServerRequest request,
      CallArguments arguments,
      ConsoleSessions.Peer peer,
      String oldCookie) {
    Password password = Password.of(arguments.optionalText("password").orElse(""));
    Attempt attempt =
        new Attempt(
            arguments.text("user"),
            peer.address(),
            peer.tls() != null,
            !password.isEmpty(),
            password::equals);
    if (!unfinishedSignIns.tryAcquire()) {
      throw new Refusal(
          HttpResponseStatus.TOO_MANY_REQUESTS,
          "Too many sign-ins are under way; try again in a few seconds");
    }
    SignIn signIn;
    try {
      signIn = signIns.add(attempt);
    } finally {
      unfinishedSignIns.release();
    }
    // The browser is about to forget that cookie.
    signIns.end(oldCookie);
    Json.send(
        request.response().addCookie(cookie(request, signIn.cookie())),
        json -> {
          json.writeStringField("token", signIn.token());
          describe(json, signIn);
        });
  }

  private void signOut(HttpServerRequest request, SignIn signIn) {
    signIns.end(signIn.cookie());
    Json.send(request.response().addCookie(cookie(request, "").setMaxAge(0)), _ -> {});
  }

  private static void describe(JsonGenerator json, SignIn signIn) throws IOException {
    json.writeStringField("user", signIn.attempt().user());
  }

  private void query(
      SignIn signIn,
      CallArguments arguments,
      ConsoleSessions.Peer peer,
      HttpServerResponse response,
      CompletableFuture<Boolean> gone) {
    var order =
        new Script.Order(
            arguments.text("sql"),
            arguments.optionalText("database").filter(name -> !name.isEmpty()),
            arguments.count("connectionId", 0, Long.MAX_VALUE),
            arguments.count("maxRows", Limits.DEFAULT_ROWS, Limits.ROWS),
            arguments.flag("download"));
    Optional<String> tab = arguments.tab();
    EventStream answer = new EventStream(response);
    ConsoleSession session =
        signIns.whileValid(signIn, () -> sessions.begin(signIn, tab, peer, answer));
    var _ = gone.thenRun(() -> sessions.cancel(session, answer));
    new Script(order, session, answer).run(sessions);
  }

  private static Consumer<CallArguments> onTab(
      HttpServerResponse response, Consumer<String> action) {
    return arguments -> {
      action.accept(arguments.tab().orElseThrow(() -> CallArguments.wrong("tab", "given")));
      Json.send(response, _ -> {});
    };
  }

  private static String cookieOf(HttpServerRequest request) {
    Cookie cookie = request.getCookie(cookieName(request));
    return cookie == null ? "" : cookie.getValue();
  }

  private static Cookie cookie(HttpServerRequest request, String value) {
    return Cookie.cookie(cookieName(request), value)
        .setPath(PREFIX)
        .setHttpOnly(true)
        .setSameSite(CookieSameSite.STRICT)
        .setSecure(
            request.isSSL() || String.valueOf(request.getHeader("Origin")).startsWith("https:"));
  }

  /** All ports of a host share its cookies, and each may be another node. */
  private static String cookieName(HttpServerRequest request) {
    int port = requireNonNull(request.authority()).port();
    return (request.isSSL() ? "__Secure-teraleaf" : "teraleaf") + (port < 0 ? "" : "-" + port);
  }
}
