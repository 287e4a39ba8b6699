/** The MySQL listener: accepts connections and gives each a virtual thread. */
@NullMarked
package io.teraleaf.mysql;

import org.jspecify.annotations.NullMarked;
