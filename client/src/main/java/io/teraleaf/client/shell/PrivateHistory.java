package io.teraleaf.client.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** A history that leaves out whatever may hold a password. */
final class PrivateHistory extends DefaultHistory {
  /** It goes by words, since a mistyped statement has its password too. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?is)IDENTIFIED|PASSW|SECRET|CREDENTIAL|_ENCRYPT|_DECRYPT|\\b(CREATE|ALTER)\\s+USER\\b"
              + "|\\bBY\\s*['\"](?<!(TERMINATED|ENCLOSED|ESCAPED|STARTING) BY ['\"])");

  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  /** Makes the file, for its owner alone. False for a device such as /dev/null. */
  static boolean prepare(Path file) throws IOException {
    if (!Files.exists(file)) {
      Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }
    if (!Files.isRegularFile(file)) {
      return false;
    }
    Files.setPosixFilePermissions(file, OWNER_ONLY);
    return true;
  }

  @Override
  public void add(Instant time, String line) {
    if (!SECRET.matcher(line).find()) {
      super.add(time, line);
    }
  }
}
