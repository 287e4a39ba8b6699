package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.Source;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.leaf.ReadTarget;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.storage.table.ReadView;
import java.util.List;

/**
 * All that a leaf needs to run a fragment.
 *
 * @param inputs where the leaf finds the rows of each
 */
record FragmentRequest(
    Plan fragment,
    List<List<Source>> inputs,
    ReadTarget target,
    Bindings bindings,
    ExecutionOptions options) {
  void write(ByteWriter out) {
    PlanCodec.write(out, fragment);
    out.writeList(inputs, (_, sources) -> out.writeList(sources, Source::write));
    LeafCodec.writePrimaries(out, target.primaries());
    out.writeCount(target.partitionCount());
    out.writeLong(target.view().timestamp());
    out.writeLong(target.view().transactionId());
    out.writeInt(target.view().statement());
    out.writeList(bindings.parameters(), VectorCodec::writeValue);
    out.writeList(bindings.subqueries(), VectorCodec::writeVector);
    out.writeLong(bindings.statementMicros());
    out.writeString(bindings.timeZone());
    out.writeEnum(bindings.dateOrder());
    out.writeCount(bindings.mode().bits());
    options.write(out);
  }

  static FragmentRequest read(ByteReader in) {
    return new FragmentRequest(
        PlanCodec.read(in),
        in.readList(_ -> in.readList(Source::read)),
        new ReadTarget(
            in.readList(Primary::read),
            in.readCount(),
            new ReadView(in.readLong(), in.readLong(), in.readInt())),
        new Bindings(
            in.readList(VectorCodec::readValue),
            in.readList(VectorCodec::readVector),
            in.readLong(),
            in.readString(),
            in.readEnum(DateOrder.class),
            new SqlMode(in.readCount()),
            null),
        ExecutionOptions.read(in));
  }
}
