/** What both table types share: addresses, segment files, and the views that readers get. */
@NullMarked
package io.teraleaf.storage.table;

import org.jspecify.annotations.NullMarked;
