/** The MySQL listener: accepts connections, and lends a thread to each one that is active. */
@NullMarked
package io.teraleaf.mysql;

import org.jspecify.annotations.NullMarked;
