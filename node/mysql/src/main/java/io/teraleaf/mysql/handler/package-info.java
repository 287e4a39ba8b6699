/** What a server implements to be reached over the MySQL protocol. */
@NullMarked
package io.teraleaf.mysql.handler;

import org.jspecify.annotations.NullMarked;
