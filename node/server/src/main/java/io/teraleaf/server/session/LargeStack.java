package io.teraleaf.server.session;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Runs work on a thread with a larger stack than a connection's, and waits for it. */
final class LargeStack {
  private static final long BYTES = 16 << 20;

  private LargeStack() {}

  static void run(Runnable work) {
    try {
      CompletableFuture.runAsync(
              work, Thread.ofPlatform().name("deep-call").stackSize(BYTES).daemon()::start)
          .join();
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
  }
}
