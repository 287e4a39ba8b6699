package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketInput;
import io.teraleaf.mysql.packet.PacketOutput;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One COM_QUERY, from its text to the packet that ends its reply. */
final class QueryExchange implements Exchange {
  private static final int REQUEST_FILE = 0xFB;

  private final PacketInput input;
  private final PacketOutput output;
  private final Capabilities capabilities;
  private final SessionHandler session;
  private boolean sentRows;
  private volatile @Nullable LocalFileStream file;

  QueryExchange(
      PacketInput input, PacketOutput output, Capabilities capabilities, SessionHandler session) {
    this.input = input;
    this.output = output;
    this.capabilities = capabilities;
    this.session = session;
  }

  void run(String sql) {
    Completion completion;
    try {
      completion = session.execute(sql, this);
    } finally {
      LocalFileStream opened = file;
      if (opened != null) {
        opened.discardRest();
      }
    }
    if (sentRows) {
      Replies.endOfList(output, capabilities, session.status());
    } else {
      Replies.ok(output, completion, session.status());
    }
  }

  @Override
  public long sendRows(List<ResultColumn> columns, BatchStream rows) {
    // Most failures come before the first batch; the client then sees only the error.
    Batch batch = rows.next();
    sentRows = true;
    Fields.number(output.begin(), columns.size());
    output.end();
    for (ResultColumn column : columns) {
      ColumnDefinitions.write(output.begin(), column);
      output.end();
    }
    if (!capabilities.has(Capabilities.DEPRECATE_EOF)) {
      Replies.endOfList(output, capabilities, session.status());
    }
    long count = 0;
    for (; batch != null; batch = rows.next()) {
      TextRows.write(output, columns, batch);
      count += batch.size();
    }
    return count;
  }

  @Override
  public InputStream open(String fileName) {
    if (!capabilities.has(Capabilities.LOCAL_FILES)) {
      throw new SqlException(
          ErrorCode.LOCAL_FILES_DISABLED,
          "Loading local data is disabled; this must be enabled on the client side");
    }
    ByteWriter out = output.begin();
    out.writeByte(REQUEST_FILE);
    Fields.bare(out, fileName);
    output.end();
    output.flush();
    LocalFileStream opened = new LocalFileStream(input);
    file = opened;
    return opened;
  }
}
