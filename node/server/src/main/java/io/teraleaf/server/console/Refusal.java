package io.teraleaf.server.console;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Failures;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** Why a request is not served. */
final class Refusal extends RuntimeException {
  private final int status;

  Refusal(HttpResponseStatus status, String message) {
    super(message, null, false, false);
    this.status = status.code();
  }

  Refusal(HttpResponseStatus status, SqlException cause) {
    super(cause.getMessage(), cause, false, false);
    this.status = status.code();
  }

  static Refusal of(Throwable failure) {
    return failure instanceof Refusal refusal
        ? refusal
        : new Refusal(HttpResponseStatus.INTERNAL_SERVER_ERROR, Failures.forClient(failure));
  }

  static Refusal badRequest(String message) {
    return new Refusal(HttpResponseStatus.BAD_REQUEST, message);
  }

  static Refusal signedOut() {
    return new Refusal(HttpResponseStatus.UNAUTHORIZED, "You are not signed in");
  }

  void sendTo(HttpServerRequest request) {
    HttpServerResponse response = request.response();
    if (response.closed()) {
      return;
    }
    if (response.headWritten()) {
      response.reset();
      return;
    }
    response.setStatusCode(status);
    if (Api.isFor(request)) {
      Json.send(
          response,
          json -> {
            json.writeObjectFieldStart("error");
            if (getCause() instanceof SqlException cause) {
              json.writeNumberField("code", cause.condition().number());
            }
            json.writeStringField("message", getMessage());
            json.writeEndObject();
          });
    } else {
      response.putHeader("Content-Type", "text/plain; charset=utf-8").end(getMessage() + "\n");
    }
    if (!request.isEnded()) {
      // What is left of the body is dropped, so that a client that still writes sees the answer.
      request.handler(_ -> {}).resume();
    }
  }
}
