package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.SessionStatus;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketOutput;

/** The packets that end a command. */
final class Replies {
  private static final int OK = 0x00;
  private static final int EOF = 0xFE;
  private static final int ERROR = 0xFF;
  private static final int IN_TRANSACTION = 1;
  private static final int AUTOCOMMIT = 1 << 1;
  private static final int MAX_WARNINGS = 0xFFFF;
  private static final int MAX_MESSAGE_LENGTH = 2048;

  private Replies() {}

  static int flags(SessionStatus status) {
    return (status.inTransaction() ? IN_TRANSACTION : 0) | (status.autocommit() ? AUTOCOMMIT : 0);
  }

  static void ok(PacketOutput output, Completion completion, SessionStatus status) {
    ok(output, OK, completion, status);
  }

  /** Ends a list of rows or of fields, in the form that the client asked for. */
  static void endOfList(PacketOutput output, Capabilities capabilities, SessionStatus status) {
    if (capabilities.has(Capabilities.DEPRECATE_EOF)) {
      ok(output, EOF, Completion.NONE, status);
      return;
    }
    ByteWriter out = output.begin();
    out.writeByte(EOF);
    Fields.fixed(out, Math.min(status.warnings(), MAX_WARNINGS), 2);
    Fields.fixed(out, flags(status), 2);
    output.end();
  }

  static void error(PacketOutput output, SqlException failure) {
    ByteWriter out = beginError(output, failure);
    Fields.bare(out, "#" + failure.code().sqlState());
    String message = failure.getMessage();
    Fields.bare(out, message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH)));
    output.end();
  }

  /** An error in place of the greeting, when the client expects no SQLSTATE yet. */
  static void refusal(PacketOutput output, SqlException failure) {
    Fields.bare(beginError(output, failure), failure.getMessage());
    output.end();
  }

  private static ByteWriter beginError(PacketOutput output, SqlException failure) {
    ByteWriter out = output.begin();
    out.writeByte(ERROR);
    Fields.fixed(out, failure.code().number(), 2);
    return out;
  }

  private static void ok(
      PacketOutput output, int header, Completion completion, SessionStatus status) {
    ByteWriter out = output.begin();
    out.writeByte(header);
    Fields.number(out, completion.affectedRows());
    Fields.number(out, /* the last generated id */ 0);
    Fields.fixed(out, flags(status), 2);
    Fields.fixed(out, Math.min(status.warnings(), MAX_WARNINGS), 2);
    if (!completion.info().isEmpty()) {
      Fields.counted(out, completion.info());
    }
    output.end();
  }
}
