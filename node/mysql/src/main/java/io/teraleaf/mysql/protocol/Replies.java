package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.SessionStatus;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketOutput;

/** Writes the packets that end a command, in the form that the client asked for. */
final class Replies {
  static final int NO_FLAGS = 0;
  static final int MORE_RESULTS = 1 << 3;
  static final int CURSOR_EXISTS = 1 << 6;
  static final int LAST_ROW_SENT = 1 << 7;

  static final int OUT_PARAMETERS = 1 << 12;

  private static final int OK = 0x00;
  private static final int EOF = 0xFE;
  private static final int ERROR = 0xFF;
  private static final int IN_TRANSACTION = 1;
  private static final int AUTOCOMMIT = 1 << 1;
  private static final int NO_BACKSLASH_ESCAPES = 1 << 9;
  private static final int MAX_WARNINGS = 0xFFFF;
  private static final int MAX_MESSAGE_LENGTH = 2048;

  private Replies() {}

  static int flags(SessionStatus status) {
    return (status.inTransaction() ? IN_TRANSACTION : 0)
        | (status.autocommit() ? AUTOCOMMIT : 0)
        | (status.backslashEscapes() ? 0 : NO_BACKSLASH_ESCAPES);
  }

  static void ok(Conversation to) {
    ok(to, Completion.NONE, NO_FLAGS);
  }

  static void ok(Conversation to, Completion completion, int flags) {
    ok(to, OK, completion, flags);
  }

  /** Ends a list of rows or of fields. */
  static void endOfList(Conversation to, int flags) {
    if (to.capabilities().has(Capabilities.DEPRECATE_EOF)) {
      ok(to, EOF, Completion.NONE, flags);
      return;
    }
    SessionStatus status = to.session().status();
    ByteWriter out = to.output().begin();
    out.writeByte(EOF);
    Fields.fixed(out, Math.min(status.warnings(), MAX_WARNINGS), 2);
    Fields.fixed(out, flags(status) | flags, 2);
    to.output().end();
  }

  /** Ends a list of definitions, whose length the client knows; newer clients expect nothing. */
  static void endOfDefinitions(Conversation to, int flags) {
    if (!to.capabilities().has(Capabilities.DEPRECATE_EOF)) {
      endOfList(to, flags);
    }
  }

  static void error(PacketOutput output, SqlException failure, CharacterSet set) {
    ByteWriter out = beginError(output, failure);
    Fields.bare(out, "#" + failure.condition().sqlState());
    String message = failure.getMessage();
    byte[] text =
        ClientText.encode(
            set, message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH)));
    out.writeRaw(text, 0, text.length);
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
    Fields.fixed(out, failure.condition().number(), 2);
    return out;
  }

  private static void ok(Conversation to, int header, Completion completion, int flags) {
    SessionStatus status = to.session().status();
    ByteWriter out = to.output().begin();
    out.writeByte(header);
    Fields.number(out, completion.rowCount(to.capabilities().has(Capabilities.FOUND_ROWS)));
    Fields.number(out, completion.insertId());
    Fields.fixed(out, flags(status) | flags, 2);
    Fields.fixed(out, Math.min(status.warnings(), MAX_WARNINGS), 2);
    if (!completion.info().isEmpty()) {
      Fields.counted(out, completion.info());
    }
    to.output().end();
  }
}
