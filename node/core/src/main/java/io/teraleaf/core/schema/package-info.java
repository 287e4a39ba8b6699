/** What a table is made of. */
@NullMarked
package io.teraleaf.core.schema;

import org.jspecify.annotations.NullMarked;
