/** What planning needs to know of a connection and the catalog. */
@NullMarked
package io.teraleaf.sql.session;

import org.jspecify.annotations.NullMarked;
