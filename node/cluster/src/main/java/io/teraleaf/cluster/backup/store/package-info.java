/** The places that hold backups: their interface, and S3. */
@NullMarked
package io.teraleaf.cluster.backup.store;

import org.jspecify.annotations.NullMarked;
