package io.teraleaf.sql.binder;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Members;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Checks the members of an ENUM or a SET. */
final class ListedTypes {
  private static final int MAX_MEMBER_LENGTH = 255;

  private ListedTypes() {}

  static SqlType of(
      TypeKind kind, List<String> written, Collation collation, String column, Leniency leniency) {
    int limit = kind == TypeKind.ENUM ? Members.MAX_OF_ENUM : Members.MAX_OF_SET;
    if (written.size() > limit) {
      throw new SqlException(
          ErrorCode.TOO_MANY_MEMBERS,
          "Too many strings for column %s and %s (max = %s)".formatted(column, kind, limit));
    }
    Set<byte[]> seen = new TreeSet<>(collation::compare);
    List<String> names = new ArrayList<>();
    for (String member : written) {
      String name = collation == Collation.BINARY ? member : withoutFinalSpaces(member);
      if (name.codePointCount(0, name.length()) > MAX_MEMBER_LENGTH) {
        throw new SqlException(
            ErrorCode.MEMBER_TOO_LONG, "Too long enumeration/set value for column " + column + ".");
      }
      if (kind == TypeKind.SET && name.contains(",")) {
        throw new SqlException(
            ErrorCode.ILLEGAL_VALUE_FOR_TYPE,
            "Illegal set '" + name + "' value found during parsing");
      }
      if (kind == TypeKind.SET && name.isEmpty()) {
        // Its text could not be told from that of the empty set.
        throw SqlException.notSupported("the empty string as a member of a SET");
      }
      if (!seen.add(name.getBytes(UTF_8))) {
        String fault = "Column '%s' has duplicated value '%s' in %s".formatted(column, name, kind);
        if (kind == TypeKind.SET || !leniency.allows(fault)) {
          throw new SqlException(ErrorCode.DUPLICATE_MEMBER, fault);
        }
      }
      names.add(name);
    }
    return SqlType.listed(kind, names, collation);
  }

  private static String withoutFinalSpaces(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
