/** How a command reaches the database, and how it says that it cannot go on. */
@NullMarked
package io.teraleaf.client.connection;

import org.jspecify.annotations.NullMarked;
