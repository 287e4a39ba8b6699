/** The conversation with one client: login, commands and replies. */
@NullMarked
package io.teraleaf.mysql.protocol;

import org.jspecify.annotations.NullMarked;
