/** The MySQL listener: accepts connections and gives each a thread. */
@NullMarked
package io.teraleaf.mysql;

import org.jspecify.annotations.NullMarked;
