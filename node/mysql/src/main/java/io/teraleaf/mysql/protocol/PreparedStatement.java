package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.mysql.handler.Argument;
import io.teraleaf.mysql.handler.PreparedHandler;
import io.teraleaf.mysql.packet.PayloadReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the protocol remembers of a prepared statement between commands. */
final class PreparedStatement {
  final PreparedHandler handler;
  final EncodedColumns columns = new EncodedColumns();

  /** Whether the latest run left a cursor, which is always an empty one. */
  boolean cursorOpen;

  /** Clients send the types only when they change. Empty until they have. */
  private int[] types = {};

  private final MemoryBudget held;
  private final Map<Integer, ByteWriter> longData = new HashMap<>();
  private long longDataBytes;

  /** COM_STMT_SEND_LONG_DATA has no reply, so its failure waits for the next run. */
  private @Nullable SqlException longDataFailure;

  PreparedStatement(PreparedHandler handler, MemoryBudget held) {
    this.held = held;
    this.handler = handler;
  }

  long longDataBytes() {
    return longDataBytes;
  }

  /** Takes the rest of a COM_STMT_SEND_LONG_DATA, if it has no more than {@code room} bytes. */
  void addLongData(PayloadReader in, long room) {
    if (longDataFailure != null) {
      return;
    }
    int parameter = in.remaining() < 2 ? Integer.MAX_VALUE : (int) in.fixed(2);
    if (parameter >= handler.parameterCount()) {
      failLater(ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to mysqld_stmt_send_long_data");
    } else if (in.remaining() > room) {
      failLater(
          ErrorCode.PACKET_TOO_LARGE,
          "Parameters sent as long data are longer than 'max_allowed_packet' bytes");
    } else {
      try {
        held.reserve(in.remaining());
        longDataBytes += in.remaining();
        byte[] piece = in.bytes(in.remaining());
        longData
            .computeIfAbsent(parameter, _ -> new ByteWriter(piece.length))
            .writeRaw(piece, 0, piece.length);
      } catch (SqlException full) {
        failLater(full.code(), String.valueOf(full.getMessage()));
      } catch (OutOfMemoryError e) {
        failLater(ErrorCode.MEMORY_LIMIT, SqlException.outOfMemory(e).getMessage());
      }
    }
  }

  /** Reads the rest of a COM_STMT_EXECUTE. */
  List<Argument> readArguments(PayloadReader in, CharacterSet set) {
    int count = handler.parameterCount();
    int nullBitmap = in.skip(Math.ceilDiv(count, Byte.SIZE));
    if (count > 0 && in.fixed(1) != 0) {
      int[] bound = new int[count];
      for (int i = 0; i < count; i++) {
        bound[i] = (int) in.fixed(2);
      }
      types = bound;
    }
    if (longDataFailure != null) {
      throw longDataFailure;
    }
    if (types.length != count) {
      throw Arguments.incorrect();
    }
    List<Argument> arguments = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      ByteWriter sentAhead = longData.isEmpty() ? null : longData.get(i);
      if (sentAhead != null) {
        arguments.add(Arguments.string(sentAhead.toByteArray(), types[i], set));
      } else {
        arguments.add(in.bit(nullBitmap, i) ? Argument.NULL : Arguments.read(in, types[i], set));
      }
    }
    return arguments;
  }

  /** Forgets the long data and the cursor, but not the types. */
  void reset() {
    longData.clear();
    if (longDataBytes > 0) {
      held.release(longDataBytes);
      longDataBytes = 0;
    }
    longDataFailure = null;
    cursorOpen = false;
  }

  private void failLater(ErrorCode code, String message) {
    reset();
    longDataFailure = new SqlException(code, message);
  }
}
