package io.teraleaf.server.write;

import io.teraleaf.mysql.handler.Completion;

/**
 * How a write ended.
 *
 * @param generatedId the first AUTO_INCREMENT value that it gave to a row, unsigned; or 0
 */
public record Written(Completion completion, long generatedId) {}
