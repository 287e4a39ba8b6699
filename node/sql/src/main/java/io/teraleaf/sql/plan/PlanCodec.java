package io.teraleaf.sql.plan;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Apply;
import io.teraleaf.sql.plan.Plan.Exchange;
import io.teraleaf.sql.plan.Plan.Expand;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Join;
import io.teraleaf.sql.plan.Plan.JoinKey;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Lock;
import io.teraleaf.sql.plan.Plan.Preserved;
import io.teraleaf.sql.plan.Plan.Previous;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Receive;
import io.teraleaf.sql.plan.Plan.Recursive;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Shared;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Union;
import io.teraleaf.sql.plan.Plan.Values;
import io.teraleaf.sql.plan.Plan.Window;

/**
 * Fragments as bytes: a letter for each operator, then its fields in the order of its record. Bytes
 * that are no plan fail with {@link IllegalArgumentException}.
 */
public final class PlanCodec {
  /** The most operators in a chain. */
  public static final int MAX_DEPTH = 256;

  private PlanCodec() {}

  public static void write(ByteWriter out, Plan plan) {
    switch (plan) {
      case Values values -> {
        out.writeByte('V');
        out.writeList(values.types(), SchemaCodec::writeType);
        out.writeList(values.rows(), ExpressionCodec::writeAll);
      }
      case Scan scan -> {
        out.writeByte('S');
        SchemaCodec.writeTable(out, scan.table());
        out.writeList(scan.columns(), (_, column) -> out.writeCount(column - RowIds.COLUMN));
        ExpressionCodec.writeAll(out, scan.conditions());
      }
      case Filter filter -> {
        start(out, 'F', filter);
        ExpressionCodec.write(out, filter.condition());
      }
      case Project project -> {
        start(out, 'P', project);
        ExpressionCodec.writeAll(out, project.outputs());
      }
      case Aggregate aggregate -> {
        start(out, 'A', aggregate);
        ExpressionCodec.writeAll(out, aggregate.keys());
        out.writeList(aggregate.calls(), CallCodec::writeAggregate);
        out.writeBoolean(aggregate.partial());
      }
      case Sort sort -> {
        start(out, 'O', sort);
        out.writeList(sort.keys(), SchemaCodec::writeSortColumn);
      }
      case TopN top -> {
        start(out, 'T', top);
        out.writeList(top.keys(), SchemaCodec::writeSortColumn);
        out.writeLongCount(top.count());
      }
      case Limit limit -> {
        start(out, 'L', limit);
        out.writeLongCount(limit.offset());
        out.writeLongCount(limit.count());
      }
      case HashJoin join -> {
        out.writeByte('J');
        write(out, join.probe());
        write(out, join.build());
        out.writeString(join.kind().name());
        out.writeString(join.preserved().name());
        out.writeList(join.keys(), PlanCodec::writeKey);
        ExpressionCodec.writeAll(out, join.residual());
        ExpressionCodec.writeAll(out, join.test());
        out.writeList(join.columns(), ByteWriter::writeCount);
      }
      case Window window -> {
        start(out, 'W', window);
        out.writeList(window.partition(), ByteWriter::writeCount);
        out.writeList(window.order(), SchemaCodec::writeSortColumn);
        out.writeList(window.calls(), CallCodec::writeWindow);
      }
      case Expand expand -> {
        start(out, 'E', expand);
        out.writeList(expand.projections(), ExpressionCodec::writeAll);
      }
      case Union union -> {
        out.writeByte('U');
        out.writeList(union.inputs(), PlanCodec::write);
      }
      case Exchange exchange -> {
        start(out, 'X', exchange);
        ExpressionCodec.writeAll(out, exchange.keys());
      }
      case Receive receive -> {
        out.writeByte('R');
        out.writeCount(receive.input());
        out.writeList(receive.types(), SchemaCodec::writeType);
      }
      case Join _, Apply _, Recursive _, Previous _, Shared _, Lock _, Gather _ ->
          throw new IllegalArgumentException("a leaf cannot run a " + PlanText.name(plan));
    }
  }

  private static void writeKey(ByteWriter out, JoinKey key) {
    ExpressionCodec.write(out, key.probe());
    ExpressionCodec.write(out, key.build());
    out.writeBoolean(key.nullSafe());
  }

  private static void start(ByteWriter out, char tag, Plan.Unary operator) {
    out.writeByte(tag);
    write(out, operator.input());
  }

  /** For the condition of an index. The catalog stores these bytes, so their layout is kept. */
  public static Value.OfBytes encode(Expression expression) {
    ByteWriter out = new ByteWriter();
    ExpressionCodec.write(out, expression);
    return new Value.OfBytes(out.toByteArray());
  }

  public static Expression decode(Value.OfBytes expression) {
    return ExpressionCodec.read(new ByteReader(expression.value()));
  }

  public static Plan read(ByteReader in) {
    return read(in, 1);
  }

  private static Plan read(ByteReader in, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("a plan is more than " + MAX_DEPTH + " operators deep");
    }
    int tag = in.readByte();
    int next = depth + 1;
    return switch (tag) {
      case 'V' ->
          new Values(in.readList(SchemaCodec::readType), in.readList(ExpressionCodec::readAll));
      case 'S' ->
          new Scan(
              SchemaCodec.readTable(in),
              in.readList(_ -> in.readCount() + RowIds.COLUMN),
              ExpressionCodec.readAll(in));
      case 'F' -> new Filter(read(in, next), ExpressionCodec.read(in));
      case 'P' -> new Project(read(in, next), ExpressionCodec.readAll(in));
      case 'A' ->
          new Aggregate(
              read(in, next),
              ExpressionCodec.readAll(in),
              in.readList(CallCodec::readAggregate),
              in.readBoolean());
      case 'O' -> new Sort(read(in, next), in.readList(SchemaCodec::readSortColumn));
      case 'T' ->
          new TopN(read(in, next), in.readList(SchemaCodec::readSortColumn), in.readLongCount());
      case 'L' -> new Limit(read(in, next), in.readLongCount(), in.readLongCount());
      case 'J' ->
          new HashJoin(
              read(in, next),
              read(in, next),
              JoinKind.valueOf(in.readString()),
              Preserved.valueOf(in.readString()),
              in.readList(PlanCodec::readKey),
              ExpressionCodec.readAll(in),
              ExpressionCodec.readAll(in),
              in.readList(ByteReader::readCount));
      case 'W' ->
          new Window(
              read(in, next),
              in.readList(ByteReader::readCount),
              in.readList(SchemaCodec::readSortColumn),
              in.readList(CallCodec::readWindow));
      case 'E' -> new Expand(read(in, next), in.readList(ExpressionCodec::readAll));
      case 'U' -> new Union(in.readList(_ -> read(in, next)));
      case 'X' -> new Exchange(read(in, next), ExpressionCodec.readAll(in));
      case 'R' -> new Receive(in.readCount(), in.readList(SchemaCodec::readType));
      default -> throw new IllegalArgumentException("unknown operator " + tag);
    };
  }

  private static JoinKey readKey(ByteReader in) {
    return new JoinKey(ExpressionCodec.read(in), ExpressionCodec.read(in), in.readBoolean());
  }
}
