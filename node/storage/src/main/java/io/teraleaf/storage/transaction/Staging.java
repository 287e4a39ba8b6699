package io.teraleaf.storage.transaction;

import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;

/**
 * Where a partition's transactions keep rows until they commit.
 *
 * @param checkAlive throws once the partition is closing
 * @param onBulkWrite runs whenever a transaction writes a segment
 */
public record Staging(
    SegmentFolder folder,
    WriteMemory memory,
    TableLimits limits,
    Runnable checkAlive,
    Runnable onBulkWrite) {}
