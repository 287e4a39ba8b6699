package io.teraleaf.cluster.remote;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.storage.table.ReadView;

/** All that a leaf needs to run a fragment. */
record FragmentRequest(Plan fragment, ReadView view, Bindings bindings, ExecutionOptions options) {
  void write(ByteWriter out) {
    PlanCodec.write(out, fragment);
    out.writeLong(view.timestamp());
    out.writeLong(view.transactionId());
    out.writeInt(view.statement());
    out.writeList(bindings.parameters(), VectorCodec::writeValue);
    out.writeList(bindings.subqueries(), VectorCodec::writeVector);
    out.writeLong(bindings.statementMicros());
    out.writeString(bindings.timeZone());
    options.write(out);
  }

  static FragmentRequest read(ByteReader in) {
    return new FragmentRequest(
        PlanCodec.read(in),
        new ReadView(in.readLong(), in.readLong(), in.readInt()),
        new Bindings(
            in.readList(VectorCodec::readValue),
            in.readList(VectorCodec::readVector),
            in.readLong(),
            in.readString()),
        ExecutionOptions.read(in));
  }
}
