package io.teraleaf.client.shell;

import java.io.IOException;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.message.ClientMessage;

/** A statement that is not UTF-8, as in a dump of BLOBs. JDBC itself can only send strings. */
record RawQuery(byte[] text) implements ClientMessage {
  private static final int QUERY = 0x03;

  @Override
  public int encode(Writer writer, Context context) throws IOException {
    writer.initPacket();
    writer.writeByte(QUERY);
    writer.writeBytes(text);
    writer.flush();
    return 1;
  }
}
