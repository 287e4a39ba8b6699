/** Backups of databases, in a folder or in S3, and their restoration. */
@NullMarked
package io.teraleaf.cluster.backup;

import org.jspecify.annotations.NullMarked;
