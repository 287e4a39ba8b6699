package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketOutput;
import java.util.List;

/** Keeps the definitions of the latest result, because a plan gives the same list on each run. */
final class EncodedColumns {
  private List<ResultColumn> columns = List.of();
  private byte[][] definitions = {};
  private CharacterSet characterSet = CharacterSet.UTF8MB4;

  /** An equal list of another plan will not do: the keys of its tables may have changed. */
  @SuppressWarnings("ReferenceEquality")
  void write(Conversation client, List<ResultColumn> wanted) {
    CharacterSet results = client.session().encodings().results();
    if (wanted != columns || results != characterSet) {
      characterSet = results;
      byte[][] encoded = new byte[wanted.size()][];
      ByteWriter scratch = new ByteWriter();
      for (int i = 0; i < encoded.length; i++) {
        scratch.truncate(0);
        ColumnDefinitions.write(scratch, wanted.get(i), client.session());
        encoded[i] = scratch.toByteArray();
      }
      definitions = encoded;
      columns = wanted;
    }
    PacketOutput output = client.output();
    Fields.number(output.begin(), definitions.length);
    output.end();
    for (byte[] definition : definitions) {
      output.begin().writeRaw(definition, 0, definition.length);
      output.end();
    }
  }
}
