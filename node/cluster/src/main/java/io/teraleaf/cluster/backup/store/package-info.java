/** The places that hold backups: named files in a folder or in S3. */
@NullMarked
package io.teraleaf.cluster.backup.store;

import org.jspecify.annotations.NullMarked;
