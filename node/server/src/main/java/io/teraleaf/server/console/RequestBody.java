package io.teraleaf.server.console;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.teraleaf.core.memory.MemoryBudget;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;

/** Collects the body of a request on its event loop, within limits of size, memory and time. */
final class RequestBody implements AutoCloseable {
  private final int maxBytes;
  private final MemoryBudget held;
  private final Buffer bytes = Buffer.buffer();
  private final CompletableFuture<byte[]> whole = new CompletableFuture<>();
  private long chargedBytes;

  RequestBody(int maxBytes, MemoryBudget held) {
    this.maxBytes = maxBytes;
    this.held = held;
  }

  /** Fails with a {@link Refusal}. */
  CompletableFuture<byte[]> read(HttpServerRequest request) {
    Vertx vertx = requireNonNull(Vertx.currentContext()).owner();
    long timer =
        vertx.setTimer(
            Limits.REQUEST_ARRIVAL.toMillis(),
            _ -> fail(HttpResponseStatus.REQUEST_TIMEOUT, "The request took too long to arrive"));
    request
        .handler(this::add)
        .exceptionHandler(_ -> fail(HttpResponseStatus.BAD_REQUEST, "The request broke off"))
        .endHandler(_ -> whole.complete(bytes.getBytes()))
        .resume();
    return whole.whenComplete((_, _) -> vertx.cancelTimer(timer));
  }

  private void add(Buffer piece) {
    if (whole.isDone()) {
      return;
    }
    int length = bytes.length() + piece.length();
    if (length > maxBytes) {
      fail(
          HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
          "The request is larger than the console's limit of " + maxBytes + " bytes");
      return;
    }
    // Short requests are free, so that long ones cannot keep a cancel out.
    if (length > Limits.SIGN_IN_BYTES) {
      if (!held.tryReserve(piece.length())) {
        fail(
            HttpResponseStatus.SERVICE_UNAVAILABLE,
            "The console's long requests may together hold %d bytes; try again later"
                .formatted(held.limitBytes()));
        return;
      }
      chargedBytes += piece.length();
    }
    bytes.appendBuffer(piece);
  }

  private void fail(HttpResponseStatus status, String message) {
    whole.completeExceptionally(new Refusal(status, message));
  }

  /** Once the request has been read, and served. */
  @Override
  public void close() {
    held.release(chargedBytes);
  }
}
