package io.teraleaf.sql.plan;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Values;

/**
 * Plans as bytes: a letter for each operator, then its fields in the order of its record. Bytes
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
        out.writeList(scan.columns(), ByteWriter::writeCount);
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
        out.writeList(aggregate.calls(), PlanCodec::writeCall);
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
      case Gather gather -> start(out, 'G', gather);
    }
  }

  private static void start(ByteWriter out, char tag, Plan.Unary operator) {
    out.writeByte(tag);
    write(out, operator.input());
  }

  private static void writeCall(ByteWriter out, AggregateCall call) {
    out.writeString(call.kind().name());
    ExpressionCodec.writeAll(out, call.arguments());
    out.writeBoolean(call.distinct());
    SchemaCodec.writeType(out, call.type());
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
              in.readList(ByteReader::readCount),
              ExpressionCodec.readAll(in));
      case 'F' -> new Filter(read(in, next), ExpressionCodec.read(in));
      case 'P' -> new Project(read(in, next), ExpressionCodec.readAll(in));
      case 'A' ->
          new Aggregate(
              read(in, next), ExpressionCodec.readAll(in), in.readList(PlanCodec::readCall));
      case 'O' -> new Sort(read(in, next), in.readList(SchemaCodec::readSortColumn));
      case 'T' ->
          new TopN(read(in, next), in.readList(SchemaCodec::readSortColumn), in.readLongCount());
      case 'L' -> new Limit(read(in, next), in.readLongCount(), in.readLongCount());
      case 'G' -> new Gather(read(in, next));
      default -> throw new IllegalArgumentException("unknown operator " + tag);
    };
  }

  private static AggregateCall readCall(ByteReader in) {
    return new AggregateCall(
        AggregateCall.Kind.valueOf(in.readString()),
        ExpressionCodec.readAll(in),
        in.readBoolean(),
        SchemaCodec.readType(in));
  }
}
