package io.teraleaf.sql.plan;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;

/** The calls of aggregates and windows as bytes, for {@link PlanCodec}. */
final class CallCodec {
  private CallCodec() {}

  static void writeAggregate(ByteWriter out, AggregateCall call) {
    out.writeString(call.kind().name());
    ExpressionCodec.writeAll(out, call.arguments());
    out.writeBoolean(call.distinct());
    SchemaCodec.writeType(out, call.type());
    writeOptions(out, call.options());
  }

  static AggregateCall readAggregate(ByteReader in) {
    return new AggregateCall(
        AggregateCall.Kind.valueOf(in.readString()),
        ExpressionCodec.readAll(in),
        in.readBoolean(),
        SchemaCodec.readType(in),
        readOptions(in));
  }

  static void writeWindow(ByteWriter out, WindowCall call) {
    out.writeBoolean(call.function() instanceof WindowFunction);
    out.writeString(call.function().name());
    ExpressionCodec.writeAll(out, call.arguments());
    out.writeBoolean(call.frame().range());
    out.writeEnum(call.frame().start());
    out.writeEnum(call.frame().end());
    writeOptions(out, call.options());
    SchemaCodec.writeType(out, call.type());
  }

  static WindowCall readWindow(ByteReader in) {
    return new WindowCall(
        in.readBoolean()
            ? WindowFunction.valueOf(in.readString())
            : AggregateCall.Kind.valueOf(in.readString()),
        ExpressionCodec.readAll(in),
        new Frame(in.readBoolean(), in.readEnum(Frame.Bound.class), in.readEnum(Frame.Bound.class)),
        readOptions(in),
        SchemaCodec.readType(in));
  }

  private static void writeOptions(ByteWriter out, AggregateCall.Options options) {
    ExpressionCodec.writeAll(out, options.settings());
    out.writeList(options.descending(), ByteWriter::writeBoolean);
    out.writeBoolean(options.takesStates());
    out.writeBoolean(options.givesStates());
  }

  private static AggregateCall.Options readOptions(ByteReader in) {
    return new AggregateCall.Options(
        ExpressionCodec.readAll(in),
        in.readList(ByteReader::readBoolean),
        in.readBoolean(),
        in.readBoolean());
  }
}
