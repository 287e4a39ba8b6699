package io.teraleaf.server.console;

import com.fasterxml.jackson.core.JsonGenerator;
import io.teraleaf.core.error.SqlException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An answer of JSON objects, one to a line, that goes out as fast as the browser takes it. One
 * thread writes it, and that is no event loop.
 */
final class EventStream {
  /** Well below the time after which servers and proxies drop a silent connection. */
  private static final Duration MAX_SILENCE = Duration.ofSeconds(15);

  private static final Duration HURRIED_WAIT = Duration.ofSeconds(3);
  private static final Duration WAIT_STEP = Duration.ofMillis(100);

  private final HttpServerResponse response;
  private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
  private final JsonGenerator json;
  private final AtomicLong sentAtNanos = new AtomicLong(System.nanoTime());
  private CompletableFuture<?> sending = CompletableFuture.completedFuture(true);
  private long sentBytes;
  private volatile boolean begun;
  private volatile boolean hurried;

  EventStream(HttpServerResponse response) {
    this.response = response;
    try {
      json = Json.FACTORY.createGenerator(unsent);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void begin() {
    response
        .setChunked(true)
        .putHeader("Content-Type", "application/x-ndjson")
        .putHeader("X-Accel-Buffering", "no");
    begun = true;
  }

  void add(String type, Json.Members members) {
    try {
      json.writeStartObject();
      json.writeStringField("type", type);
      members.write(json);
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int unsentBytes() {
    return unsent.size() + json.getOutputBuffered();
  }

  long totalBytes() {
    return sentBytes + unsentBytes();
  }

  /** Sends the lines so far, once the browser has taken the earlier ones. */
  void flush(Duration patience) {
    awaitSent(patience);
    if (response.closed()) {
      throw SqlException.interrupted();
    }
    sending = response.write(take()).toCompletionStage().toCompletableFuture();
  }

  private void awaitSent(Duration patience) {
    long startNanos = System.nanoTime();
    try {
      while (System.nanoTime() - startNanos < (hurried ? HURRIED_WAIT : patience).toNanos()) {
        try {
          sending.get(WAIT_STEP.toNanos(), TimeUnit.NANOSECONDS);
          return;
        } catch (TimeoutException _) {
          // The session may have been killed meanwhile.
        }
      }
    } catch (ExecutionException _) {
      // The browser has gone.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    response.reset();
    throw SqlException.interrupted();
  }

  private Buffer take() {
    try {
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Buffer lines = Buffer.buffer(unsent.toByteArray());
    unsent.reset();
    sentBytes += lines.length();
    sentAtNanos.set(System.nanoTime());
    return lines;
  }

  synchronized void end() {
    begun = false;
    if (!response.closed()) {
      response.end(take());
    }
  }

  /** For any thread: from now on a browser that does not read is not waited for. */
  void hurry() {
    hurried = true;
  }

  /** For any thread. Only whole lines are sent, and JSON allows a space before the next. */
  synchronized void keepAlive() {
    long now = System.nanoTime();
    if (begun && now - sentAtNanos.get() > MAX_SILENCE.toNanos() && !response.closed()) {
      sentAtNanos.set(now);
      response.write(" ");
    }
  }
}
