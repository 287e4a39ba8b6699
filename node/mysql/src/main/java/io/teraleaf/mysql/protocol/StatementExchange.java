package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketOutput;
import java.io.InputStream;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One statement, from its start to the packet that ends its reply. */
final class StatementExchange implements Exchange {
  private static final int REQUEST_FILE = 0xFB;

  private final Conversation client;
  private final EncodedColumns encodedColumns;
  private final RowFormat rowFormat;
  private final int flags;
  private boolean cursorAllowed;
  private boolean openedCursor;
  private boolean severalResults;

  /** Whether a result lacks its end. One of several does only if it failed on the way. */
  private boolean inResult;

  private volatile @Nullable LocalFileStream file;

  /** The flags are those of {@link Replies}. */
  StatementExchange(
      Conversation client, EncodedColumns encodedColumns, RowFormat rowFormat, int flags) {
    this.client = client;
    this.encodedColumns = encodedColumns;
    this.rowFormat = rowFormat;
    this.flags = flags;
  }

  /**
   * A server may answer the wish for a cursor with all the rows, and we do. But a driver cannot
   * tell the end of an empty result from the start of a cursor, so that one does become a cursor.
   */
  void allowCursor() {
    cursorAllowed = true;
  }

  boolean openedCursor() {
    return openedCursor;
  }

  void run(Supplier<Completion> statement) {
    Completion completion;
    try {
      completion = statement.get();
    } finally {
      LocalFileStream opened = file;
      if (opened != null) {
        opened.discardRest();
      }
    }
    if (inResult && !severalResults) {
      Replies.endOfList(client, openedCursor ? flags | Replies.CURSOR_EXISTS : flags);
    } else {
      endOneOfSeveral(Replies.MORE_RESULTS);
      Replies.ok(client, completion, flags);
    }
  }

  @Override
  public void allowSeveralResults() {
    severalResults = true;
    cursorAllowed = false;
  }

  @Override
  public long sendRows(List<ResultColumn> columns, BatchStream rows) {
    if (!severalResults) {
      return write(columns, rows, flags);
    }
    if (!client.capabilities().has(Capabilities.MULTI_RESULTS | Capabilities.MULTI_STATEMENTS)) {
      throw new SqlException(
          ErrorCode.CANNOT_RETURN_RESULTS,
          "A procedure can't return a result set to a client that takes only one result");
    }
    long count = writeOneOfSeveral(columns, rows, Replies.MORE_RESULTS);
    // The procedure may go on for long.
    client.output().flush();
    return count;
  }

  @Override
  public void sendOutputs(List<ResultColumn> columns, BatchStream row) {
    if (client.capabilities().has(Capabilities.PREPARED_MULTI_RESULTS)) {
      writeOneOfSeveral(columns, row, Replies.MORE_RESULTS | Replies.OUT_PARAMETERS);
    }
  }

  private long writeOneOfSeveral(List<ResultColumn> columns, BatchStream rows, int resultFlags) {
    endOneOfSeveral(Replies.MORE_RESULTS);
    long count = write(columns, rows, resultFlags);
    endOneOfSeveral(resultFlags);
    return count;
  }

  private void endOneOfSeveral(int resultFlags) {
    if (inResult) {
      inResult = false;
      Replies.endOfList(client, resultFlags);
    }
  }

  private long write(List<ResultColumn> columns, BatchStream rows, int resultFlags) {
    // Most failures come before the first row; the client then sees only the error.
    Batch batch = rows.next();
    while (batch != null && batch.size() == 0) {
      batch = rows.next();
    }
    inResult = true;
    encodedColumns.write(client, columns);
    openedCursor = cursorAllowed && batch == null;
    if (!openedCursor) {
      Replies.endOfDefinitions(client, resultFlags);
    }
    long count = 0;
    for (; batch != null; batch = rows.next()) {
      CharacterSet set = client.session().encodings().results();
      rowFormat.write(client.output(), columns, ClientText.encode(set, columns, batch));
      count += batch.size();
    }
    return count;
  }

  @Override
  public InputStream open(String fileName) {
    if (!client.capabilities().has(Capabilities.LOCAL_FILES)) {
      throw new SqlException(
          ErrorCode.LOCAL_FILES_DISABLED,
          "Loading local data is disabled; this must be enabled on the client side");
    }
    PacketOutput output = client.output();
    ByteWriter out = output.begin();
    out.writeByte(REQUEST_FILE);
    Fields.bare(out, fileName);
    output.end();
    output.flush();
    LocalFileStream opened = new LocalFileStream(client.input());
    file = opened;
    return opened;
  }
}
