/** The import command: it plans the tables, then loads all files in one transaction. */
@NullMarked
package io.teraleaf.client.load;

import org.jspecify.annotations.NullMarked;
