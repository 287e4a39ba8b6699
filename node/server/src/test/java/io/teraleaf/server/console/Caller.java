package io.teraleaf.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Calls the API as a page does. Arguments are names and values in turn. */
final class Caller {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final HttpClient client;
  private final String origin;
  String cookie = "none=none";
  String token = "none";

  Caller(HttpClient client, String origin) {
    this.client = client;
    this.origin = origin;
  }

  HttpResponse<String> get(String path, String... headers) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(origin + path));
    return send(headers.length == 0 ? request : request.headers(headers));
  }

  HttpRequest.Builder request(String call, String body) {
    return HttpRequest.newBuilder(URI.create(origin + "/api/" + call))
        .timeout(PATIENCE)
        .headers("Origin", origin, "Cookie", cookie, "X-Teraleaf-Token", token)
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> call(String call, Object... arguments) throws Exception {
    return send(request(call, json(arguments)));
  }

  private static String json(Object... arguments) {
    JsonObject body = new JsonObject();
    for (int i = 0; i < arguments.length; i += 2) {
      body.put((String) arguments[i], arguments[i + 1]);
    }
    return body.encode();
  }

  HttpResponse<String> signIn(String user, String password) throws Exception {
    HttpResponse<String> answer = call("sign-in", "user", user, "password", password);
    if (answer.statusCode() == 200) {
      cookie = answer.headers().firstValue("Set-Cookie").orElseThrow().split(";", -1)[0];
      token = new JsonObject(answer.body()).getString("token");
    }
    return answer;
  }

  Caller signedIn(String user, String password) throws Exception {
    assertThat(signIn(user, password).statusCode()).isEqualTo(200);
    return this;
  }

  boolean isSignedIn() throws Exception {
    return call("session").statusCode() == 200;
  }

  /** Returns when the first statement has begun, with the answer unread. */
  InputStream begin(String sql, Object... more) throws Exception {
    String body = new JsonObject(json(more)).put("sql", sql).encode();
    HttpResponse<InputStream> answer =
        client.send(request("query", body).build(), HttpResponse.BodyHandlers.ofInputStream());
    assertThat(answer.statusCode()).isEqualTo(200);
    return answer.body();
  }

  Answer query(String sql, Object... more) throws Exception {
    return Answer.read(begin(sql, more));
  }

  /** The first value of a script that must succeed. */
  String value(String sql, Object... more) throws Exception {
    return String.valueOf(run(sql, more).rows().getFirst().getFirst());
  }

  Answer run(String sql, Object... more) throws Exception {
    Answer answer = query(sql, more);
    assertThat(answer.all("error")).isEmpty();
    return answer;
  }

  void awaitValue(String sql, String wanted) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!value(sql).equals(wanted)) {
      assertThat(deadline - System.nanoTime()).as(sql + " gives " + wanted).isPositive();
      Thread.sleep(5);
    }
  }
}
