package io.teraleaf.mysql.protocol;

import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.mysql.packet.PacketOutput;
import java.util.List;

/** One of the protocol's two ways to write rows. */
interface RowFormat {
  void write(PacketOutput output, List<ResultColumn> columns, Batch batch);
}
