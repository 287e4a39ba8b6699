package io.teraleaf.server.workload;

import io.teraleaf.cluster.aggregator.Canvass;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.core.access.User;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.statement.Digest;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What this aggregator has counted, in memory, and the sum of that over all online aggregators. */
public final class Workload {
  private static final System.Logger LOG = System.getLogger(Workload.class.getName());

  private record Key(Caller caller, Digest digest) {}

  private final Directory directory;
  private final ShapeTable shapes;
  private final SlowList slow = new SlowList(SlowList.MAX_STATEMENTS);
  private final SlowLines lines = new SlowLines(line -> LOG.log(System.Logger.Level.INFO, line));

  public Workload(Directory directory, InstantSource wallClock) {
    this.directory = directory;
    shapes = new ShapeTable(ShapeTable.MAX_SHAPES, wallClock);
    serve(
        Request.STATEMENT_SHAPES,
        out -> out.writeList(shapes.list(), (_, shape) -> shape.write(out)));
    serve(
        Request.SLOW_STATEMENTS,
        out -> out.writeList(slow.list(), (_, statement) -> statement.write(out)));
    serve(Request.FLUSH_WORKLOAD, _ -> clearOwn());
  }

  public ShapeTable ownShapes() {
    return shapes;
  }

  public void addSlow(SlowStatement statement) {
    slow.add(statement);
    lines.write(statement);
  }

  /** The one with the most time comes first. */
  public Stream<Shape> shapesVisibleTo(User reader) {
    return everywhere(shapes.list(), Request.STATEMENT_SHAPES, Shape::read)
        .filter(shape -> shape.caller().isVisibleTo(reader))
        .collect(
            Collectors.toMap(
                shape -> new Key(shape.caller(), shape.digest()), shape -> shape, Shape::plus))
        .values()
        .stream()
        .sorted(Comparator.comparingLong(shape -> -shape.figures().totalNanos()));
  }

  /** The latest comes first. */
  public Stream<SlowStatement> slowVisibleTo(User reader) {
    return everywhere(slow.list(), Request.SLOW_STATEMENTS, SlowStatement::read)
        .filter(statement -> statement.caller().isVisibleTo(reader))
        .sorted(Comparator.comparingLong(SlowStatement::endMicros).reversed());
  }

  public void clear() {
    clearOwn();
    Set<UUID> cleared = askOthers(Request.FLUSH_WORKLOAD).keySet();
    if (directory.otherAggregators().stream().anyMatch(other -> !cleared.contains(other.id()))) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "An aggregator did not answer, and may have kept its figures");
    }
  }

  private void clearOwn() {
    shapes.clear();
    slow.clear();
  }

  private <T> Stream<T> everywhere(List<T> own, Request request, Function<ByteReader, T> read) {
    return Stream.concat(
        own.stream(),
        askOthers(request).values().stream().flatMap(answer -> answer.readList(read).stream()));
  }

  private Map<UUID, ByteReader> askOthers(Request request) {
    return Canvass.ask(
        directory,
        directory.otherAggregators().stream().map(NodeEntry::id).toList(),
        other -> directory.peers().dial(other).connection().call(request.with(_ -> {})));
  }

  private void serve(Request request, Consumer<ByteWriter> answerer) {
    directory
        .peers()
        .serve(
            request,
            (_, _, channel) -> {
              ByteWriter answer = new ByteWriter();
              answerer.accept(answer);
              channel.answer(answer);
            });
  }
}
