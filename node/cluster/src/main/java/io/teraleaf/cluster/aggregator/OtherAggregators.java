package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Questions about what each aggregator keeps for itself. */
public final class OtherAggregators {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(15);

  private final Directory directory;

  public OtherAggregators(Directory directory) {
    this.directory = directory;
  }

  /** Answers a request from now on, by reading its arguments and writing the answer. */
  public void serve(Request request, BiConsumer<ByteReader, ByteWriter> answerer) {
    directory
        .peers()
        .serve(
            request,
            (_, arguments, channel) -> {
              ByteWriter answer = new ByteWriter();
              answerer.accept(arguments, answer);
              channel.answer(answer);
            });
  }

  /** The answers of all that are online. One that is lost is waited for until it is offline. */
  public List<ByteReader> ask(Request request, Consumer<ByteWriter> arguments) {
    List<ByteReader> answers = new ArrayList<>();
    for (NodeEntry other : directory.otherAggregators()) {
      Retries.whileOnline(
          directory,
          other.id(),
          () -> false,
          () -> ask(other, request.with(arguments)).ifPresent(answers::add));
    }
    return answers;
  }

  private Optional<ByteReader> ask(NodeEntry other, ByteWriter request) {
    long start = System.nanoTime();
    try (Channel channel = directory.peers().dial(other.id()).connection().open(request)) {
      while (!channel.awaitReadable(POLL.toMillis())) {
        if (!Retries.isOnline(directory, other.id())) {
          return Optional.empty();
        }
        if (System.nanoTime() - start > ANSWER_LIMIT.toNanos()) {
          throw new SqlException(
              ErrorCode.NODE_UNAVAILABLE, "Aggregator " + other.address() + " does not answer");
        }
      }
      return Optional.of(channel.receive());
    }
  }
}
